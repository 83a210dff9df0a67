//! Pointwise expressions, each as one generated kernel.

use std::fmt::Write;

use super::Gpu;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::{c_type, cast, kernel_file};
use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::Image;
use crate::primitive::map::operator::Operator;
use crate::primitive::map::{Action, MOST_AXES, Map, PerAxis, Program};

/// OpenCL promises room for 1024 bytes of them.
const MOST_ARGUMENTS: usize = 128;

impl Map for Gpu {
    fn map(&self, program: &Program) -> Result<Image> {
        let output = self.new_image(program.dtype, program.shape)?;
        let pixels = program.shape.pixels();
        if pixels == 0 {
            return Ok(output);
        }
        let mut kernel = Kernel::new(program, vec![(&output).into(), Argument::long(pixels)]);
        (0..program.steps.len()).for_each(|index| kernel.add_step(index));
        if kernel.arguments.len() > MOST_ARGUMENTS {
            return Err(Error::Argument(
                "the expression has too many images and numbers for a GPU; split it in two".into(),
            ));
        }
        // The widest image moves in 16-byte accesses.
        let loads = program.steps.iter().filter(|step| matches!(step.action, Action::Load(_)));
        let widest = loads.map(|step| step.dtype.size()).fold(program.dtype.size(), usize::max);
        // Neighbours would need too many registers for that.
        let shifts =
            program.steps.iter().any(|step| matches!(step.action, Action::LoadShifted(..)));
        let pack_pixels = if shifts { 2 } else { 16 / widest };
        let source = kernel_file!("exponentials.h", "map.cl")
            .define("Result", c_type(program.dtype))
            .define("PACK_PIXELS", pack_pixels)
            .define("AXES", if kernel.uses_coordinates { kernel.axes } else { 0 })
            .define("PARAMETERS", &kernel.parameters)
            .define("LOAD_PACKS", &kernel.load_packs)
            .define("STEPS(LOAD)", &kernel.steps)
            .define("RESULT", format_args!("v{}", program.result));
        self.launch(&source, "map", pixels.div_ceil(pack_pixels * GROUP_SIZE), &kernel.arguments)?;
        Ok(output)
    }
}

/// The parts of `kernels/map.cl` that depend on the expression, and the arguments to match.
struct Kernel<'a> {
    program: &'a Program<'a>,
    arguments: Vec<Argument>,
    parameters: String,
    load_packs: String,
    steps: String,
    /// Three, unless there are more: each costs a division.
    axes: usize,
    uses_coordinates: bool,
}

impl<'a> Kernel<'a> {
    fn new(program: &'a Program<'a>, arguments: Vec<Argument>) -> Self {
        let axes = if program.lengths[..MOST_AXES - 3] == [1, 1] { 3 } else { MOST_AXES };
        let [parameters, load_packs, steps] = Default::default();
        Self { program, arguments, parameters, load_packs, steps, axes, uses_coordinates: false }
    }

    fn add_step(&mut self, index: usize) {
        let (steps, dtype) = (&self.program.steps, self.program.steps[index].dtype);
        let name = c_type(dtype);
        let value = match steps[index].action {
            Action::Load(image) => {
                let image = self.image(image);
                write!(self.load_packs, "LOAD_PACK({name}, {image}) ").expect("a String takes it");
                format!("LOAD({image})")
            }
            Action::LoadOnly(image) => format!("{}[0]", self.image(image)),
            Action::LoadStrided(image, strides) => {
                format!("{}[{}]", self.image(image), self.offset(strides))
            }
            Action::LoadShifted(image, [dz, dy, dx]) => {
                format!("{}[SHIFTED({dz}, {dy}, {dx})]", self.shifted_image(image))
            }
            Action::Lookup { image, index } => {
                let length = Argument::long(self.program.images[image].shape.pixels());
                let (image, length) = (self.image(image), self.parameter("ulong", length));
                format!("v{index} < {length} ? {image}[v{index}] : 0")
            }
            Action::Scalar(scalar) => {
                let bits = self.parameter("uint", Argument::Bits32(self.program.scalars[scalar]));
                if dtype == DType::F32 { format!("as_float({bits})") } else { bits }
            }
            Action::Position(strides) => self.offset(strides),
            Action::Cast(from) => cast(&format!("v{from}"), steps[from].dtype, dtype),
            Action::Apply(operator, from) => {
                applied(operator, steps[from[2]].dtype, from.map(|step| format!("v{step}")))
            }
        };
        write!(self.steps, "const {name} v{index} = ({name})({value}); ")
            .expect("a String takes it");
    }

    fn parameter(&mut self, c_type: &str, argument: Argument) -> String {
        self.named_parameter(c_type, format!("p{}", self.arguments.len()), argument)
    }

    fn named_parameter(&mut self, c_type: &str, name: String, argument: Argument) -> String {
        if !self.parameters.split([' ', ',']).any(|word| word == name) {
            self.arguments.push(argument);
            write!(self.parameters, ", {c_type} {name}").expect("a String takes it");
        }
        name
    }

    fn image(&mut self, index: usize) -> String {
        let image = self.program.images[index];
        let pointer = format!("GLOBAL const {} *RESTRICT", c_type(image.dtype));
        self.named_parameter(&pointer, format!("image{index}"), image.into())
    }

    fn shifted_image(&mut self, index: usize) -> String {
        self.use_coordinates(self.axes);
        self.image(index)
    }

    /// Passes the lengths of this many axes, which are numbered from the last.
    fn use_coordinates(&mut self, axes: usize) {
        self.uses_coordinates = true;
        for (axis, &length) in self.program.lengths.iter().rev().take(axes).enumerate() {
            self.named_parameter("ulong", format!("length{axis}"), Argument::long(length));
        }
    }

    fn offset(&mut self, strides: PerAxis) -> String {
        self.use_coordinates(self.axes - 1);
        let terms = strides.into_iter().rev().take(self.axes).enumerate().map(|(axis, stride)| {
            format!("at{axis} * {}", self.parameter("ulong", Argument::long(stride)))
        });
        terms.collect::<Vec<_>>().join(" + ")
    }
}

/// The C expression for an operator whose last operand has the type `dtype`.
fn applied(operator: Operator, dtype: DType, [a, b, c]: [String; 3]) -> String {
    use Operator::*;
    let infix = |symbol: &str| format!("{a} {symbol} {b}");
    let saturating = |symbol| cast(&format!("(long){a} {symbol} {b}"), DType::I32, dtype);
    let (name, arity, _) = operator.facts();
    match operator {
        Add => infix("+"),
        Subtract => infix("-"),
        Multiply => infix("*"),
        Divide => infix("/"),
        And => infix("&"),
        Or => infix("|"),
        Xor => infix("^"),
        Greater => infix(">"),
        GreaterEqual => infix(">="),
        Equal => infix("=="),
        NotEqual => infix("!="),
        Negative => format!("-{a}"),
        Invert => format!("~{a}"),
        Select => format!("{a} ? {b} : {c}"),
        Minimum | Maximum if dtype == DType::F32 => format!("float_{name}({a}, {b})"),
        Minimum => format!("{a} < {b} ? {a} : {b}"),
        Maximum => format!("{a} > {b} ? {a} : {b}"),
        SaturatingAdd => saturating("+"),
        SaturatingSubtract => saturating("-"),
        SaturatingMultiply if dtype == DType::U32 => {
            format!("(ulong){a} * {b} >> 32 ? 0xffffffffu : {a} * {b}")
        }
        SaturatingMultiply => saturating("*"),
        LeftShift => format!("(uint){b} < 32 ? (uint){a} << {b} : 0"),
        RightShift => format!("(long){a} >> ((uint){b} < 32 ? {b} : 32)"),
        Absolute => format!("fabs({a})"),
        Exp | Log => format!("float_{name}({a})"),
        Power => format!("pow({a}, {b})"),
        // The rest have NumPy's names in C too.
        _ => format!("{}({})", name.replace("arc", "a"), [a, b][..arity].join(", ")),
    }
}
