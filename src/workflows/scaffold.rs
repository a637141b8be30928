//! Making workspaces, problems and cases on request.
