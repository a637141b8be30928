//! Makes one self-contained file of a solution and its local modules.
