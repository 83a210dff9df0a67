//! What a step of an expression can compute. `python/gpuimg/_array/formula/` builds the rest from these.

use crate::error::{Error, Result};

/// Which types an operator works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// Operands become float32.
    Float,
    /// As `Float`, but an integer is its own result.
    Rounding,
    /// Operands take the smallest type that holds them all, and so does the result.
    Common,
    /// As `Common`, for integers only.
    Bits,
    /// Exact for any pair of types; the result is boolean.
    Comparison,
    /// A condition, then two operands as for `Common`.
    Choice,
}

macro_rules! operators {
    ($($typing:ident, $arity:literal: $($variant:ident $name:literal)+;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator {
            $($($variant,)+)+
        }

        impl Operator {
            /// The name, the number of operands and the typing.
            pub fn facts(self) -> (&'static str, usize, Typing) {
                match self {
                    $($(Self::$variant => ($name, $arity, Typing::$typing),)+)+
                }
            }

            pub const ALL: &[Self] = &[$($(Self::$variant,)+)+];
        }
    };
}

operators! {
    Float, 1: Negative "negative" Absolute "absolute" Sqrt "sqrt" Cbrt "cbrt"
        Exp "exp" Exp2 "exp2" Expm1 "expm1" Log "log" Log2 "log2" Log10 "log10" Log1p "log1p"
        Sin "sin" Cos "cos" Tan "tan" Arcsin "arcsin" Arccos "arccos" Arctan "arctan"
        Sinh "sinh" Cosh "cosh" Tanh "tanh" Arcsinh "arcsinh" Arccosh "arccosh" Arctanh "arctanh";
    Float, 2: Add "add" Subtract "subtract" Multiply "multiply" Divide "divide" Power "power"
        Fmod "fmod" Arctan2 "arctan2" Hypot "hypot" Copysign "copysign";
    Rounding, 1: Floor "floor" Ceil "ceil" Trunc "trunc" Rint "rint";
    Common, 2: Minimum "minimum" Maximum "maximum" SaturatingAdd "saturating_add"
        SaturatingSubtract "saturating_subtract" SaturatingMultiply "saturating_multiply";
    Bits, 1: Invert "invert";
    Bits, 2: And "bitwise_and" Or "bitwise_or" Xor "bitwise_xor"
        LeftShift "left_shift" RightShift "right_shift";
    Comparison, 2: Greater "greater" GreaterEqual "greater_equal" Equal "equal" NotEqual "not_equal";
    Choice, 3: Select "where";
}

impl Operator {
    pub fn from_name(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|operator| operator.facts().0 == name);
        found.copied().ok_or_else(|| Error::Argument(format!("{name} is not an operator")))
    }

    /// Pairs of an operator in float32 and its twin for integers.
    pub const SATURATING: [(Self, Self); 3] = [
        (Self::Add, Self::SaturatingAdd),
        (Self::Subtract, Self::SaturatingSubtract),
        (Self::Multiply, Self::SaturatingMultiply),
    ];

    /// For comparisons only.
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Greater => a > b,
            Self::GreaterEqual => a >= b,
            Self::Equal => a == b,
            _ => a != b,
        }
    }
}
