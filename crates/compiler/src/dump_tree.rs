//! Reads the dumps that `--mlir-print-ir-tree-dir` leaves.
//!
//! Each op has a folder inside that of its parent. The name of a dump starts with a count for each op from the module
//! down, so `3_0_cse.mlir` is the first dump of a function, and comes after dump 3 of the module.

use std::io;
use std::path::Path;
use walkdir::WalkDir;

/// All dumps in the order of their writing, each with its banner.
pub(crate) fn dumps_under(folder: &Path) -> io::Result<Vec<String>> {
    let mut dumps = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let text = std::fs::read_to_string(entry.path())?;
            dumps.push((place(&entry.file_name().to_string_lossy(), &text), text));
        }
    }
    dumps.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(dumps.into_iter().map(|dump| dump.1).collect())
}

/// Between two dumps of the module, its functions take their turns from first to last.
fn place(name: &str, dump: &str) -> Vec<usize> {
    let mut place = Vec::from_iter(name.split('_').map_while(|count| count.parse().ok()));
    if place.len() > 1 {
        place.insert(1, symbols_before_own(dump).unwrap_or(0));
    }
    place
}

/// The banner of a dump names the op on which the pass runs.
fn symbols_before_own(dump: &str) -> Option<usize> {
    let name = dump.lines().next()?.rsplit_once(" operation: @")?.1.rsplit_once(')')?.0;
    dump.split("sym_name = \"").skip(1).position(|rest| rest.split('"').next() == Some(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dumps_come_by_count_and_functions_by_their_place_in_the_module() {
        let folder = tempfile::tempdir().unwrap();
        let in_order = [
            ("9_cse.mlir", "m"),
            ("z/9_9_cse.mlir", "z"),
            ("z/9_10_cse.mlir", "z"),
            ("a/9_0_cse.mlir", "a"),
            ("10_cse.mlir", "m"),
            ("z/10_11_cse.mlir", "z"),
        ];
        for (file, op) in in_order {
            let path = folder.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            let text =
                format!("{file} ('func.func' operation: @{op}) //\n sym_name = \"z\" sym_name = \"a\"\n");
            std::fs::write(path, text).unwrap();
        }
        let dumps = dumps_under(folder.path()).unwrap().concat();
        let files = dumps.split_whitespace().filter(|word| word.ends_with(".mlir"));
        assert_eq!(Vec::from_iter(files), in_order.map(|entry| entry.0));
    }
}
