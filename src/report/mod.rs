//! Turns events and results into text for people and programs.
