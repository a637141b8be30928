//! Online judges: logins, problems, submissions and verdicts.
