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
    race.enter("plain pipes", lab.floor("talk ./asker ./doubler exchanges/1.in"));
    let args =
        "test asker.cpp --cases exchanges --interactor doubler.cpp --protocol kattis -j 2 --fresh --time-limit 20s";
    race.enter_judge("judge", lab, args, 1)?;
    race.run(lab.runs)?.score(lab, "judge", "plain pipes", AtMost(1.4));
    Ok(())
}
