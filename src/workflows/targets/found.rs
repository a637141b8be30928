//! The problems that a command names: those that can be judged, and those that cannot be read.

use itertools::Itertools;

use crate::judging::Request;
use crate::judging::run::{self, Task};
use crate::model::{Loaded, ProblemReport, Report, Result, Unreadable};

#[derive(Default)]
pub struct Found {
    pub tasks: Vec<Task>,
    pub unreadable: Vec<Unreadable>,
}

impl Found {
    /// Each problem with all of its own solutions.
    pub(super) fn whole(problems: impl IntoIterator<Item = Loaded>) -> Found {
        let (tasks, unreadable) = problems.into_iter().map_ok(Task::whole).partition_result();
        Found { tasks, unreadable }
    }

    /// A problem that is here already only gains the solutions that it lacks.
    pub(super) fn add(&mut self, more: Found) {
        let earlier = self.tasks.len();
        for mut task in more.tasks {
            let is_same = |old: &&mut Task| old.problem.id == task.problem.id && old.problem.dir == task.problem.dir;
            if let Some(Task { solutions, .. }) = self.tasks[..earlier].iter_mut().find(is_same) {
                task.solutions.retain(|new| solutions.iter().all(|old| old.name != new.name));
                solutions.extend(task.solutions);
            } else {
                self.tasks.push(task);
            }
        }
        for new in more.unreadable {
            if !self.unreadable.iter().any(|old| old.id == new.id && old.error.path == new.error.path) {
                self.unreadable.push(new);
            }
        }
    }

    /// Judges the tasks. The unreadable problems close the report, and fail it.
    pub fn judge(&self, request: &Request, options: &run::Options) -> Result<Report> {
        let mut report = run::run(request, &self.tasks, options)?;
        for Unreadable { id, error } in &self.unreadable {
            let errors = vec![request.reported(error)];
            report.problems.push(ProblemReport { id: id.clone(), errors, ..ProblemReport::default() });
        }
        report.ok = report.exit_code() == 0;
        Ok(report)
    }
}
