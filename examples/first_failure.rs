//! Shows a real failure report: `cargo run --release --example first_failure`.
//!
//! The solver under test lets a 2048 tile merge twice in one slide. Name another planted bug as an
//! argument to see its report instead.

#[path = "../tests/planted/bugs.rs"]
mod bugs;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (bugs, wanted) = (bugs::all(), std::env::args().nth(1));
    let names = || bugs.iter().map(|bug| bug.0).collect::<Vec<_>>().join(", ");
    let found = bugs.iter().find(|bug| wanted.as_deref().is_none_or(|wanted| wanted == bug.0));
    let (_, campaign, ..) = found.ok_or_else(|| format!("the planted bugs are: {}", names()))?;
    print!("{}", campaign.clone().seed(1).run()?);
    Ok(())
}
