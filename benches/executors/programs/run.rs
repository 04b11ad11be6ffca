//! The largest sum of a run.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut best = 0;
    let mut ending_here = 0;
    for word in text.split_whitespace().skip(1) {
        ending_here = (ending_here + word.parse::<i64>().unwrap()).max(0);
        best = best.max(ending_here);
    }
    println!("{best}");
}
