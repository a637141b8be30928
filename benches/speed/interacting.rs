//! What the harness adds to each exchange between a solution and an interactor.

use std::io;

use crate::lab::Lab;
use crate::lab::Target::AtMost;
use crate::race::Race;

pub fn exchanges(lab: &Lab) -> io::Result<()> {
    lab.program("asker", include_str!("programs/asker.c"))?;
    lab.program("doubler", include_str!("programs/doubler.c"))?;
    lab.write("exchanges/1.in", "100000\n")?;
    let mut race = Race::default();
    let talk = "talk ./asker ./doubler exchanges/1.in";
    race.enter("plain pipes", lab.floor(talk));
    // Their time depends mostly on where the scheduler puts the two sides, and this is the best that it could do.
    let mut on_one_core = lab.command("taskset");
    on_one_core.args(["-c", "0", "./floor"]).args(talk.split(' '));
    race.enter("the same on one core", on_one_core);
    let args =
        "test asker.cpp --cases exchanges --interactor doubler.cpp --protocol kattis -j 2 --fresh --time-limit 20s";
    race.enter_judge("judge", lab, args, 1)?;
    race.run(lab.runs)?.score(lab, "judge", "plain pipes", AtMost(1.4));
    Ok(())
}
