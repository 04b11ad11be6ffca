//! Solves on a thread with a large stack.
fn main() {
    let solve = || {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let numbers = text.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
        println!("{}", numbers.sum::<i64>());
    };
    std::thread::Builder::new().stack_size(1 << 26).spawn(solve).unwrap().join().unwrap();
}
