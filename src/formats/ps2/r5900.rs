//! Disassembly of the Emotion Engine's instructions.

use rabbitizer::{Instruction, InstructionDisplayFlags, InstructionFlags, IsaExtension, Vram};

/// An instruction as text, and the address that it branches or jumps to if that is fixed.
///
/// ```
/// use romlens::formats::ps2::r5900::disassemble;
///
/// let (text, target) = disassemble(0x0C04_0002, 0x46_1CC0);
/// assert_eq!((text.split_whitespace().collect::<Vec<_>>(), target), (vec!["jal", "0x00100008"], Some(0x10_0008)));
/// ```
pub fn disassemble(word: u32, address: u32) -> (String, Option<u32>) {
    let instruction =
        Instruction::new(word, Vram::new(address), InstructionFlags::new_extension(IsaExtension::R5900EE));
    if !instruction.is_valid() {
        return (format!(".word       {word:#010X}"), None);
    }
    let target =
        instruction.get_branch_vram_generic().or_else(|| instruction.get_instr_index_as_vram()).map(|at| at.inner());
    let shown = target.map(|target| format!("{target:#010X}"));
    (instruction.display(&InstructionDisplayFlags::new(), shown, 0).to_string(), target)
}
