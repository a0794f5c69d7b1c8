//! Finds the basic blocks of a stripped x86-64 ELF file, from the functions that `.eh_frame` lists.

use gimli::{BaseAddresses, CieOrFde, EhFrame, LittleEndian, UnwindSection};
use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction};
use object::{Object, ObjectSection};
use std::error::Error;

pub struct Blocks {
    /// Link-time addresses, sorted.
    pub addresses: Vec<u64>,
    /// Add this to an address to get its offset in the file.
    pub file_offset: u64,
    pub entry: u64,
}

pub fn find(elf: &[u8]) -> Result<Blocks, Box<dyn Error>> {
    let file = object::File::parse(elf).map_err(|_| "it is not an ELF file")?;
    let text = file.section_by_name(".text").ok_or("it has no .text section")?;
    let unwind = file.section_by_name(".eh_frame").ok_or("it has no .eh_frame section")?;
    let (code, bases) =
        (text.data()?, BaseAddresses::default().set_eh_frame(unwind.address()).set_text(text.address()));
    let frames = EhFrame::new(unwind.data()?, LittleEndian);
    let mut entries = frames.entries(&bases);
    let mut addresses = Vec::new();
    while let Some(entry) = entries.next()? {
        let CieOrFde::Fde(partial) = entry else { continue };
        let function = partial.parse(EhFrame::cie_from_offset)?;
        let start = function.initial_address().wrapping_sub(text.address()) as usize;
        if let Some(body) = code.get(start..).and_then(|rest| rest.get(..function.len() as usize)) {
            addresses.extend(leaders(body, function.initial_address()));
        }
    }
    addresses.sort_unstable();
    addresses.dedup();
    let (offset, _) = text.file_range().ok_or("its .text section is not in the file")?;
    Ok(Blocks { addresses, file_offset: offset.wrapping_sub(text.address()), entry: file.entry() })
}

/// The entry, each jump target, and each instruction after a jump or return. Nothing, if the function holds
/// data: a breakpoint that is not on an instruction would change the program.
fn leaders(body: &[u8], address: u64) -> Vec<u64> {
    let mut decoder = Decoder::with_ip(64, body, address, DecoderOptions::NONE);
    let mut instruction = Instruction::default();
    let (mut leaders, mut starts) = (vec![address], Vec::new());
    while decoder.can_decode() {
        decoder.decode_out(&mut instruction);
        match instruction.flow_control() {
            _ if instruction.is_invalid() => return Vec::new(),
            FlowControl::Interrupt => continue,
            FlowControl::ConditionalBranch | FlowControl::UnconditionalBranch => {
                leaders.extend([instruction.near_branch_target(), instruction.next_ip()]);
            }
            FlowControl::IndirectBranch | FlowControl::Return => leaders.push(instruction.next_ip()),
            _ => {}
        }
        starts.push(instruction.ip());
    }
    leaders.retain(|leader| starts.binary_search(leader).is_ok());
    leaders
}
