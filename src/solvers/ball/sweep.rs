//! Gives each colour a home, and uncovers the homes one by one.
//!
//! A home is *open* while nothing lies on its base, and a ball outside every base is a *stray*. A
//! stray that can go to its open home always does, and never moves again: it is *settled*. To *dig*
//! is to take strays off a pole and put them aside.

use super::rack::{Colour, Colours, MAX_COLOURS, Pole, Rack};
use super::split;

// These four are tuned. The first two also bound the number of moves.
/// The moves allowed for each stray that is settled, and for [`EXTRA_POLES_ALLOWED`] poles' worth more.
const MAX_MOVES_PER_STRAY: usize = 8;
const EXTRA_POLES_ALLOWED: usize = 3;
/// The moves allowed for trying out digs, which bounds the time.
const MAX_TRIAL_MOVES: usize = 8_000_000;
/// Settling a stray is worth this many times as much as opening its home.
const SETTLED_WEIGHT: usize = 8;

/// Sorts the rack from any position. If the sweep passes its allowances, the split finishes.
pub(super) fn sort(rack: &mut Rack) {
    let mut sweep = Sweep::new(rack);
    let start = sweep.rack.moves_made();
    let settled = sweep.settled;
    sweep.send_home();
    while sweep.settled < sweep.rack.colours() * sweep.rack.capacity() {
        let allowed_strays = sweep.settled - settled + EXTRA_POLES_ALLOWED * sweep.rack.capacity();
        if sweep.rack.moves_made() - start > MAX_MOVES_PER_STRAY * allowed_strays
            || sweep.trial_moves > MAX_TRIAL_MOVES
        {
            return split::sort(rack);
        }
        match sweep.best_dig() {
            Some(dig) => sweep.dig(dig.pole, dig.floor),
            None => sweep.fetch_nearest(),
        }
        sweep.send_home();
    }
}

struct Sweep<'a> {
    rack: &'a mut Rack,
    homes: [u8; MAX_COLOURS],
    /// The one pole that is no colour's home.
    spare: Pole,
    /// How many balls are in a base.
    settled: usize,
    trial_moves: usize,
}

/// Taking a pole down to `floor`, and what that was found to achieve.
struct Dig {
    pole: Pole,
    floor: usize,
    gain: usize,
    moves: usize,
}

impl<'a> Sweep<'a> {
    /// A colour's home is where it has the longest bottom run, or else the lowest pole left.
    fn new(rack: &'a mut Rack) -> Self {
        const NONE: u8 = u8::MAX;
        let mut homes = [NONE; MAX_COLOURS];
        let mut runs = [0; MAX_COLOURS];
        for pole in rack.poles() {
            let Some(&colour) = rack.balls(pole).first() else { continue };
            let run = rack.bottom_run(pole, Colours::only(colour)) as u16;
            if run > runs[usize::from(colour)] {
                homes[usize::from(colour)] = pole as u8;
                runs[usize::from(colour)] = run;
            }
        }
        let lowest_free = |rack: &Rack, homes: &[u8]| {
            let homes = &homes[..rack.colours()];
            let free = rack.poles().filter(|&pole| homes.iter().all(|&home| home != pole as u8));
            free.min_by_key(|&pole| rack.height(pole)).expect("poles outnumber colours")
        };
        for colour in 0..rack.colours() {
            if homes[colour] == NONE {
                homes[colour] = lowest_free(rack, &homes) as u8;
            }
            rack.reserve(homes[colour].into(), Colours::only(colour as Colour));
        }
        let spare = lowest_free(rack, &homes);
        rack.reserve(spare, Colours::default());
        Self { settled: count_settled(rack), rack, homes, spare, trial_moves: 0 }
    }

    fn home(&self, ball: Colour) -> Pole {
        self.homes[usize::from(ball)].into()
    }

    /// How many strays could go home to this pole right now.
    fn open_room(&self, pole: Pole) -> usize {
        if self.rack.cover(pole) == 0 && pole != self.spare { self.rack.room(pole) } else { 0 }
    }

    fn progress(&self) -> usize {
        let open_room: usize = self.rack.poles_with_room().map(|pole| self.open_room(pole)).sum();
        SETTLED_WEIGHT * self.settled + open_room
    }

    fn top_stray(&self, pole: Pole) -> Option<Colour> {
        if self.rack.cover(pole) > 0 { self.rack.top(pole) } else { None }
    }

    #[inline]
    fn send_home_from(&mut self, pole: Pole) {
        while let Some(ball) = self.top_stray(pole)
            && self.rack.cover(self.home(ball)) == 0
        {
            self.rack.move_ball(pole, self.home(ball));
            self.settled += 1;
        }
    }

    /// Plays every move that settles a stray.
    fn send_home(&mut self) {
        loop {
            let before = self.settled;
            for pole in self.rack.poles() {
                self.send_home_from(pole);
            }
            if self.settled == before {
                return;
            }
        }
    }

    /// Where putting a ball aside does least harm: on the home with the least open room, if it
    /// must close one, and on its own colour if it can.
    #[inline]
    fn place_aside(&self, ball: Colour, may_use: impl Fn(Pole) -> bool) -> Option<Pole> {
        let harm = |&pole: &Pole| {
            2 * self.open_room(pole) + usize::from(self.rack.top(pole) != Some(ball))
        };
        self.rack.poles_with_room().filter(|&pole| may_use(pole)).min_by_key(harm)
    }

    fn dig(&mut self, pole: Pole, floor: usize) {
        while self.rack.height(pole) > floor {
            self.dig_step(pole);
        }
    }

    /// Puts the pole's top run of strays aside, and sends home those that it covered.
    #[inline]
    fn dig_step(&mut self, pole: Pole) {
        let ball = self.top_stray(pole).expect("digging stops at the base");
        let aside =
            self.place_aside(ball, |other| other != pole).expect("a pole's worth of room is free");
        let run = self.rack.top_run(pole, Colours::only(ball)).min(self.rack.room(aside));
        self.rack.move_balls(pole, aside, run);
        self.send_home_from(pole);
    }

    /// Tries every pole to every depth, for the most progress per move. `None` if there is none.
    fn best_dig(&mut self) -> Option<Dig> {
        let start = self.rack.moves_made();
        let settled = self.settled;
        let progress = self.progress();
        let mut best = Dig { pole: 0, floor: 0, gain: 0, moves: 1 };
        for pole in self.rack.poles() {
            while self.rack.cover(pole) > 0 {
                let before = self.settled;
                self.dig_step(pole);
                let floor = self.rack.height(pole);
                if self.rack.cover(pole) == 0 {
                    self.send_home();
                } else if self.settled == before {
                    continue;
                }
                let gain = self.progress().saturating_sub(progress);
                let moves = self.rack.moves_made() - start;
                if gain * best.moves > best.gain * moves {
                    best = Dig { pole, floor, gain, moves };
                }
            }
            self.trial_moves += self.rack.moves_made() - start;
            self.rack.rewind(start);
            self.settled = settled;
        }
        (best.gain > 0).then_some(best)
    }

    /// Settles the stray that has the fewest balls in its way. This works in any position.
    fn fetch_nearest(&mut self) {
        let rack = &*self.rack;
        let strays = |pole| rack.balls(pole)[rack.base(pole)..].iter().rev().enumerate();
        let in_the_way = |&(depth, &ball): &(usize, &Colour)| depth + rack.cover(self.home(ball));
        let (_, &colour) =
            rack.poles().flat_map(strays).min_by_key(in_the_way).expect("a stray is left");
        let home = self.home(colour);
        while self.rack.cover(home) > 0 {
            self.dig_step(home);
        }
        let rack = &*self.rack;
        let depth = |pole| rack.balls(pole).iter().rev().position(|&ball| ball == colour);
        let holders = rack.poles().filter(|&pole| pole != home);
        if let Some((depth, holder)) = holders.filter_map(|pole| Some((depth(pole)?, pole))).min() {
            self.lift_out(holder, depth, home);
            self.settled = count_settled(self.rack);
        }
    }

    /// Takes the topmost ball of a colour, from under `depth` others, to its open home.
    fn lift_out(&mut self, holder: Pole, mut depth: usize, home: Pole) {
        let is_other = |pole| pole != holder && pole != home;
        while depth > 0
            && let Some(aside) =
                self.rack.top(holder).and_then(|ball| self.place_aside(ball, is_other))
        {
            self.rack.move_ball(holder, aside);
            depth -= 1;
        }
        let mut waiting_pole = holder;
        if depth > 0 {
            // The other poles are full. The home takes the overflow while the ball waits on one.
            let others = self.rack.poles().filter(|&pole| is_other(pole));
            waiting_pole = others.max_by_key(|&pole| self.rack.cover(pole)).expect("a third pole");
            self.rack.move_ball(waiting_pole, home);
            self.rack.move_balls(holder, home, depth);
            self.rack.move_ball(holder, waiting_pole);
            self.rack.move_balls(home, holder, depth + 1);
        }
        self.rack.move_ball(waiting_pole, home);
    }
}

fn count_settled(rack: &Rack) -> usize {
    rack.poles().map(|pole| rack.base(pole)).sum()
}
