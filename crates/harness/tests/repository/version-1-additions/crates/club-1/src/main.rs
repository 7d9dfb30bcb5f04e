fn main() {
    #[cfg(CLUB)]
    println!("Yes\n{}", std::env::var("ONE").unwrap());
}
