//! Each operator on a block of pixels. `kernels/map.cl` follows the same rules.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::{doubles, math};
use crate::dtype::DType;
use crate::primitive::map::operator::{Operator, Typing};

/// `dtype` is that of the last operand.
pub fn apply(operator: Operator, dtype: DType, operands: [&[u8]; 3], result: &mut [u8]) {
    let block = Block { operands, result };
    match operator.facts().2 {
        Typing::Choice => with_bits!(dtype, T => select::<T>(block)),
        Typing::Comparison => with_pixel!(dtype, T => compare::<T>(operator, block)),
        _ if dtype == DType::F32 => on_floats(operator, block),
        _ => on_integers(operator, dtype, block),
    }
}

struct Block<'a> {
    operands: [&'a [u8]; 3],
    result: &'a mut [u8],
}

impl Block<'_> {
    fn pairs<A: Pod, B: Pod>(&mut self, rule: impl Fn(A, A) -> B) {
        let (left, right): (&[A], &[A]) =
            (cast_slice(self.operands[0]), cast_slice(self.operands[1]));
        let result: &mut [B] = cast_slice_mut(self.result);
        vectorized!(_ => for ((result, left), right) in result.iter_mut().zip(left).zip(right) {
            *result = rule(*left, *right);
        });
    }

    fn each(mut self, rule: impl Fn(f32) -> f32) {
        self.pairs(
            #[inline(always)]
            |value, _| rule(value),
        );
    }

    /// `usual` vectorises, and gives NaN for the rare values that it leaves to `any`.
    fn mostly(mut self, usual: impl Fn(f32, f32) -> f32, any: fn(f32, f32) -> f32) {
        self.pairs(usual);
        if has_nan(cast_slice(self.result)) {
            let left_over = self.floats().filter(|(result, ..)| result.is_nan());
            left_over.for_each(|(result, a, b)| *result = any(a, b));
        }
    }
}

impl<'a> Block<'a> {
    fn floats(self) -> impl Iterator<Item = (&'a mut f32, f32, f32)> {
        let [left, right, _]: [&[f32]; 3] = self.operands.map(cast_slice);
        let results = cast_slice_mut(self.result).iter_mut();
        results.zip(left).zip(right).map(|((result, &a), &b)| (result, a, b))
    }
}

fn has_nan(values: &[f32]) -> bool {
    vectorized!(_ => {
        let mut largest = 0;
        for value in values {
            largest = value.abs().to_bits().max(largest);
        }
        largest > f32::INFINITY.to_bits()
    })
}

fn select<T: Pod>(Block { operands: [conditions, chosen, other], result }: Block) {
    let (chosen, other): (&[T], &[T]) = (cast_slice(chosen), cast_slice(other));
    let result: &mut [T] = cast_slice_mut(result);
    vectorized!(_ => {
        let choices = conditions.iter().zip(chosen.iter().zip(other));
        for (result, (&condition, (&chosen, &other))) in result.iter_mut().zip(choices) {
            *result = std::hint::select_unpredictable(condition != 0, chosen, other);
        }
    });
}

fn compare<T: Pod + PartialOrd>(operator: Operator, mut block: Block) {
    match operator {
        Operator::Greater => block.pairs(|a: T, b| u8::from(a > b)),
        Operator::GreaterEqual => block.pairs(|a: T, b| u8::from(a >= b)),
        Operator::Equal => block.pairs(|a: T, b| u8::from(a == b)),
        _ => block.pairs(|a: T, b| u8::from(a != b)),
    }
}

fn on_integers(operator: Operator, dtype: DType, mut block: Block) {
    use Operator::*;
    match operator {
        Invert => block.pairs(|a: u8, _| !a),
        And => block.pairs(|a: u8, b| a & b),
        Or => block.pairs(|a: u8, b| a | b),
        Xor => block.pairs(|a: u8, b| a ^ b),
        _ => with_integer!(dtype, T => match operator {
            Minimum => block.pairs(T::min),
            Maximum => block.pairs(T::max),
            SaturatingAdd => block.pairs(T::saturating_add),
            SaturatingSubtract => block.pairs(T::saturating_sub),
            SaturatingMultiply => block.pairs(T::saturating_mul),
            LeftShift => block.pairs(|a: T, b| a.unbounded_shl(i64::from(b) as u32)),
            RightShift => block.pairs(|a: T, b| a.unbounded_shr(i64::from(b) as u32)),
            _ => unreachable!("{operator:?} is lowered to floats"),
        }),
    }
}

fn on_floats(operator: Operator, mut block: Block) {
    use Operator::*;
    macro_rules! mostly {
        ($usual:path, $any:expr) => {
            block.mostly(
                #[inline(always)]
                |a, _| $usual(a),
                |a, _| ($any as fn(f32) -> f32)(a),
            )
        };
    }
    match operator {
        Add => block.pairs(|a: f32, b| a + b),
        Subtract => block.pairs(|a: f32, b| a - b),
        Multiply => block.pairs(|a: f32, b| a * b),
        Divide => block.pairs(|a: f32, b| a / b),
        Minimum => block.pairs(math::minimum),
        Maximum => block.pairs(math::maximum),
        Copysign => block.pairs(f32::copysign),
        Negative => block.each(|a| -a),
        Absolute => block.each(f32::abs),
        Sqrt => block.each(f32::sqrt),
        Floor => block.each(f32::floor),
        Ceil => block.each(f32::ceil),
        Trunc => block.each(f32::trunc),
        Rint => block.each(f32::round_ties_even),
        Power => block.mostly(doubles::power, libm::powf),
        Fmod => block.mostly(doubles::fmod, libm::fmodf),
        Hypot => block.mostly(doubles::hypot, libm::hypotf),
        Arctan2 => block.mostly(math::atan2, libm::atan2f),
        Exp => block.each(math::exp),
        Exp2 => block.each(math::exp2),
        Tanh => block.each(math::tanh),
        Arcsin => block.each(math::asin),
        Arccos => block.each(math::acos),
        Arctan => block.each(math::atan),
        Cbrt => mostly!(doubles::cbrt, libm::cbrtf),
        Expm1 => mostly!(math::expm1, libm::expm1f),
        Log => mostly!(math::log, libm::logf),
        Log2 => mostly!(math::log2, libm::log2f),
        Log10 => mostly!(doubles::log10, libm::log10f),
        Log1p => mostly!(math::log1p, libm::log1pf),
        Sin => mostly!(doubles::sin, libm::sinf),
        Cos => mostly!(doubles::cos, libm::cosf),
        Tan => mostly!(doubles::tan, libm::tanf),
        Sinh => mostly!(math::sinh, libm::sinhf),
        Cosh => mostly!(math::cosh, libm::coshf),
        Arcsinh => mostly!(math::asinh, libm::asinhf),
        // `libm` gives numbers for some negative values.
        Arccosh => mostly!(math::acosh, |x| if x < 1.0 { f32::NAN } else { libm::acoshf(x) }),
        Arctanh => mostly!(math::atanh, libm::atanhf),
        _ => unreachable!("{operator:?} is lowered to integers"),
    }
}
