fn main() {
    let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    if output.trim().parse::<u8>().unwrap() % 2 == 0 {
        eprintln!("it is even");
        std::process::exit(1);
    }
}
