//! What every target does with its files: open them, and use some of each kind of node.

use romlens::tree::Handle;
use romlens::{Form, Input, Inputs, Options, Tree};

fn visit(handle: &Handle, left: &mut u32) {
    let (description, options) = (handle.describe(), Options::default());
    let is_small =
        description.entry.picture.is_none_or(|shape| u64::from(shape.width) * u64::from(shape.height) < 1 << 19);
    for form in description
        .forms
        .into_iter()
        .filter(|form| is_small && [Form::Rgba, Form::Wav, Form::Elf, Form::Toml, Form::Sheet].contains(form))
    {
        drop(handle.export(form, &options));
    }
    if let Ok(table) = handle.table(&options) {
        table.rows().take(40).for_each(drop);
    }
    drop((handle.marks(&options), handle.animation(&options).and_then(|animation| animation.frame(0))));
    for child in handle.children().into_iter().flatten().take(6) {
        let Some(rest) = left.checked_sub(1) else { return };
        *left = rest;
        visit(&child, left);
    }
}

/// Opens the first file, with the others as companions.
pub fn walk(files: &[(&str, &[u8])]) {
    let mut files: Vec<_> = files.iter().map(|(name, bytes)| Input::new(*name, bytes.to_vec())).collect();
    let with = files.split_off(1);
    let tree = Tree::open(Inputs { files, with, ..Inputs::default() });
    drop(tree.root().node().map(|node| node.verify(&mut Default::default())));
    visit(tree.root(), &mut 40);
}
