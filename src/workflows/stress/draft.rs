//! Gives a problem that cannot make inputs a drafted description.

use super::{Options, Task};
use crate::judging::Request;
use crate::model::{Error, Result};

pub fn supply(_request: &Request, task: &mut Task, _options: &Options) -> Result<()> {
    if task.problem.description.is_none() && task.problem.recipes.is_empty() {
        return Err(Error::usage("there is nothing to make inputs with")
            .help("pass --gen FILE, or describe the input, as in --input 'n: 1..100; array(n, -1e9..1e9)'"));
    }
    Ok(())
}
