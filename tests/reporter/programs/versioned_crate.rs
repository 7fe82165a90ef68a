// With --cfg second, another method and another instance of spin run.
use std::hint::black_box;

trait Codec {
    fn encode(&self) -> u64;
    fn decode(&self) -> u64;
}

struct Zip;

macro_rules! work {
    ($factor:expr) => {
        (0..30_000_000).fold(0u64, |sum, i| black_box(sum.wrapping_mul($factor) ^ i))
    };
}

impl Codec for Zip {
    #[inline(never)]
    fn encode(&self) -> u64 { work!(3) }
    #[inline(never)]
    fn decode(&self) -> u64 { work!(5) }
}

#[inline(never)]
fn steady() -> u64 { work!(7) }

#[inline(never)]
fn spin<T: Into<u64> + Copy>(factor: T) -> u64 { work!(factor.into()) }

fn main() {
    steady();
    if black_box(cfg!(second)) {
        black_box(Zip.decode() ^ spin(black_box(9u16)));
    } else {
        black_box(Zip.encode() ^ spin(black_box(9u8)));
    }
}
