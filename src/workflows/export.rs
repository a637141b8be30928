//! Writing a problem as a package for another judge.
