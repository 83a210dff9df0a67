//! The stages and constants of a transform of one length, which all backends share.

use std::f64::consts::PI;

use crate::cpu::memory::{collected, filled};
use crate::error::{Error, Result};

/// The real part, then the imaginary.
pub type Complex = [f32; 2];

/// In the order in which they are taken.
const RADICES: [usize; 5] = [8, 4, 2, 5, 3];
/// Places in a line, and in the tables of its plan, fit 31 bits.
const LONGEST: usize = 1 << 28;

/// Blocks of `radix × span` points each become `radix` blocks of `span`.
#[derive(Clone, Copy)]
pub struct Stage {
    pub radix: usize,
    pub span: usize,
}

impl Stage {
    pub fn block(self) -> usize {
        self.radix * self.span
    }
}

/// *Scrambling* runs the stages in order. In each block, for each `j` below the span, the points
/// `j + q × span` go through a butterfly, and result `q` from 1 up is multiplied by its twiddle
/// unless the span is 1. That leaves the transform in a scrambled order. *Unscrambling* runs them
/// backward, with the twiddles first, and takes that order to the natural one of the transform.
///
/// Forward is scrambling. Backward is unscrambling, with real and imaginary parts swapped.
///
/// A length with other factors than the radices is a convolution with a chirp (Bluestein). Forward,
/// the line is multiplied by `chirp`, filled up with zeros, scrambled, multiplied by `response`,
/// unscrambled with swapped parts, and multiplied by `chirp`. Backward is the same, swapped.
pub struct Plan {
    pub length: usize,
    /// The points that the stages work on.
    pub size: usize,
    pub stages: Vec<Stage>,
    /// Those of a stage begin at `size - block`, and that for `q` and `j` is `(q - 1) × span + j`.
    pub twiddles: Vec<Complex>,
    /// Where each frequency lies after a forward transform.
    pub places: Vec<u32>,
    /// The frequency at each place.
    pub frequencies: Vec<u32>,
    pub chirp: Vec<Complex>,
    pub response: Vec<Complex>,
}

impl Plan {
    pub fn new(length: usize) -> Result<Self> {
        check_length(length)?;
        let size = if stages_of(length).is_some() { length } else { fast_length(2 * length - 1)? };
        let stages = stages_of(size).expect("a fast length has stages");
        let twiddles = stages.iter().flat_map(|&Stage { radix, span }| {
            (span..radix * span).map(move |at| turn(at / span * (at % span), radix * span))
        });
        let twiddles = collected(twiddles.chain([turn(0, 1)]).map(rounded));
        let (mut chirp, mut response) = (Vec::new(), Vec::new());
        let mut places = collected(0..length as u32);
        if size == length {
            places.iter_mut().for_each(|place| *place = place_of(*place as usize, &stages));
        } else {
            let exact = collected((0..length).map(|at| turn(at * at % (2 * length), 2 * length)));
            response = response_to(&exact, &stages, size);
            chirp = collected(exact.into_iter().map(rounded));
        }
        let mut frequencies = filled(0, length);
        places.iter().zip(0..).for_each(|(&place, index)| frequencies[place as usize] = index);
        Ok(Self { length, size, stages, twiddles, places, frequencies, chirp, response })
    }

    pub fn has_chirp(&self) -> bool {
        self.size != self.length
    }

    /// How many frequencies of a real line are not the mirror images of others.
    pub fn half(&self) -> usize {
        self.length / 2 + 1
    }

    /// The frequency that mirrors this one.
    pub fn opposite(&self, frequency: usize) -> usize {
        if frequency == 0 { 0 } else { self.length - frequency }
    }
}

fn check_length(length: usize) -> Result<()> {
    match length {
        1..=LONGEST => Ok(()),
        _ => Err(Error::Argument(format!(
            "a Fourier transform takes from 1 to {LONGEST} pixels along an axis, not {length}"
        ))),
    }
}

fn stages_of(length: usize) -> Option<Vec<Stage>> {
    let (mut stages, mut span) = (Vec::new(), length);
    for radix in RADICES {
        while span.is_multiple_of(radix) {
            span /= radix;
            stages.push(Stage { radix, span });
        }
    }
    (span == 1).then_some(stages)
}

/// The length from `least` up that is quickest to transform.
pub fn fast_length(least: usize) -> Result<usize> {
    /// Loading, storing and the other axes take about as long as this many stages.
    const OTHER_WORK: usize = 12;
    check_length(least.div_ceil(2))?;
    let powers = |base: usize| {
        std::iter::successors(Some(1), move |n| Some(n * base)).take_while(move |&n| n < 2 * least)
    };
    let odd = powers(3).flat_map(|threes| powers(5).map(move |fives| threes * fives));
    let lengths = odd.map(|odd| odd * least.div_ceil(odd).next_power_of_two());
    let cost =
        |&length: &usize| length * (stages_of(length).map_or(0, |all| all.len()) + OTHER_WORK);
    Ok(lengths.min_by_key(cost).expect("1 is a power"))
}

fn place_of(mut frequency: usize, stages: &[Stage]) -> u32 {
    let mut place = 0;
    for stage in stages {
        place += frequency % stage.radix * stage.span;
        frequency /= stage.radix;
    }
    place as u32
}

/// Clockwise by so many parts of a whole turn. Quarter turns are exact.
fn turn(parts: usize, whole: usize) -> [f64; 2] {
    let (quarters, rest) = (4 * parts / whole, 4 * parts % whole);
    let (sine, cosine) = libm::sincos(PI / 2.0 * rest as f64 / whole as f64);
    [[cosine, -sine], [-sine, -cosine], [-cosine, sine], [sine, cosine]][quarters % 4]
}

fn rounded(number: [f64; 2]) -> Complex {
    number.map(|part| part as f32)
}

/// The scrambled transform of the conjugate chirp over its size, worked out in doubles.
fn response_to(chirp: &[[f64; 2]], stages: &[Stage], size: usize) -> Vec<Complex> {
    let times = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a * c - b * d, a * d + b * c];
    let turns = collected((0..size).map(|parts| turn(parts, size)));
    let mut line = filled([0.0; 2], size);
    for (at, &[real, imaginary]) in chirp.iter().enumerate() {
        line[at] = [real / size as f64, -imaginary / size as f64];
        line[(size - at) % size] = line[at];
    }
    for &Stage { radix, span } in stages {
        crate::interrupt::check();
        let step = size / (radix * span);
        for block in line.chunks_mut(radix * span) {
            for j in 0..span {
                let points: [_; 8] = std::array::from_fn(|p| block[j + p % radix * span]);
                for q in 0..radix {
                    let terms =
                        (0..radix).map(|p| times(points[p], turns[p * q % radix * span * step]));
                    let sum =
                        terms.fold([0.0; 2], |sum, term| [sum[0] + term[0], sum[1] + term[1]]);
                    block[j + q * span] = times(sum, turns[j * q * step]);
                }
            }
        }
    }
    collected(line.into_iter().map(rounded))
}
