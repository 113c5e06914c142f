//! The disassembler. An instruction is a template: a name, where a final dot takes the mask, and its operands.

const LANES: [&str; 4] = ["x", "y", "z", "w"];

/// A name, and its function codes in the vector, broadcast, I and Q forms. 1 stands for none.
const ARITHMETIC: [(&str, [u32; 4]); 12] = [
    ("add", [0x28, 0x00, 0x22, 0x20]),
    ("sub", [0x2C, 0x04, 0x26, 0x24]),
    ("madd", [0x29, 0x08, 0x23, 0x21]),
    ("msub", [0x2D, 0x0C, 0x27, 0x25]),
    ("mul", [0x2A, 0x18, 0x1E, 0x1C]),
    ("max", [0x2B, 0x10, 0x1D, 1]),
    ("mini", [0x2F, 0x14, 0x1F, 1]),
    ("adda", [0x2BC, 0x03C, 0x23E, 0x23C]),
    ("suba", [0x2FC, 0x07C, 0x27E, 0x27C]),
    ("madda", [0x2BD, 0x0BC, 0x23F, 0x23D]),
    ("msuba", [0x2FD, 0x0FC, 0x27F, 0x27D]),
    ("mula", [0x2BE, 0x1BC, 0x1FE, 0x1FC]),
];

/// Lower instructions by bits 25 to 31, each as a hexadecimal code and a template.
const LOWER: &str = "00 lq. ft imm11(is);01 sq. fs imm11(it);04 ilw. it imm11(is);05 isw. it imm11(is);\
    08 iaddiu it is imm15;09 isubiu it is imm15;10 fceq vi01 imm24;11 fcset imm24;12 fcand vi01 imm24;\
    13 fcor vi01 imm24;14 fseq it imm12;15 fsset imm12;16 fsand it imm12;17 fsor it imm12;18 fmeq it is;\
    1A fmand it is;1B fmor it is;1C fcget it;20 b target;21 bal it target;24 jr is;25 jalr it is;\
    28 ibeq it is target;29 ibne it is target;2C ibltz is target;2D ibgtz is target;2E iblez is target;\
    2F ibgez is target";

/// Those whose bits 25 to 31 are 0x40, by function code.
const SPECIAL: &str = "30 iadd id is it;31 isub id is it;32 iaddi it is imm5;34 iand id is it;35 ior id is it;\
    33C move. ft fs;33D mr32. ft fs;37C lqi. ft (is++);37D sqi. fs (it++);37E lqd. ft (--is);37F sqd. fs (--it);\
    3BC div q fsf ftf;3BD sqrt q ftf;3BE rsqrt q fsf ftf;3BF waitq;3FC mtir it fsf;3FD mfir. ft is;\
    3FE ilwr. it (is);3FF iswr. it (is);43C rnext. ft r;43D rget. ft r;43E rinit r fsf;43F rxor r fsf;\
    67C mfp. ft p;6BC xtop it;6BD xitop it;6FC xgkick is;73C esadd p fs;73D ersadd p fs;73E eleng p fs;\
    73F erleng p fs;77C eatanxy p fs;77D eatanxz p fs;77E esum p fs;7BC esqrt p fsf;7BD ersqrt p fsf;\
    7BE ercpr p fsf;7BF waitp;7FC esin p fsf;7FD eatan p fsf;7FE eexp p fsf";

/// Upper instructions that are not in [`ARITHMETIC`].
const UPPER: &str = "13C itof0. ft fs;13D itof4. ft fs;13E itof12. ft fs;13F itof15. ft fs;17C ftoi0. ft fs;\
    17D ftoi4. ft fs;17E ftoi12. ft fs;17F ftoi15. ft fs;1FD abs. ft fs;2FF nop;2E opmsub. fd fs ft;\
    2FE opmula. acc fs ft;1FF clipw. fs ftw";

/// One pair of instructions as text.
pub struct Pair {
    pub flags: String,
    pub upper: String,
    pub lower: String,
    /// Where its branch goes, if the pair's address is known.
    pub target: Option<u32>,
}

fn find(table: &'static str, code: u32) -> Option<&'static str> {
    let mut entries = table.split(';').filter_map(|entry| entry.split_once(' '));
    entries.find(|(listed, _)| u32::from_str_radix(listed, 16) == Ok(code)).map(|(_, template)| template)
}

fn function(word: u32) -> u32 {
    if word & 0x3C == 0x3C { word & 0x7FF } else { word & 0x3F }
}

fn upper_template(word: u32) -> Option<String> {
    let (code, lane) = (function(word), LANES[word as usize & 3]);
    let to = if code < 0x3C { "fd" } else { "acc" };
    let arithmetic = ARITHMETIC.iter().find_map(|(name, [vector, broadcast, i, q])| match code {
        _ if code & !3 == *broadcast => Some(format!("{name}{lane}. {to} fs ft{lane}")),
        _ if code == *vector => Some(format!("{name}. {to} fs ft")),
        _ if code == *i => Some(format!("{name}i. {to} fs i")),
        _ if code == *q => Some(format!("{name}q. {to} fs q")),
        _ => None,
    });
    arithmetic.or_else(|| find(UPPER, code).map(str::to_owned))
}

fn fill(template: Option<&str>, word: u32, target: &str) -> String {
    let Some(template) = template else { return format!(".word {word:#010x}") };
    let bits = |low: u32, count: u32| word >> low & ((1 << count) - 1);
    let signed = |low: u32, count: u32| (word as i32) << (32 - low - count) >> (32 - count);
    let (it, is) = (format!("vi{:02}", bits(16, 4)), format!("vi{:02}", bits(11, 4)));
    let operand = |name: &str| match name {
        "fd" => format!("vf{:02}", bits(6, 5)),
        "fs" => format!("vf{:02}", bits(11, 5)),
        "fsf" => format!("vf{:02}{}", bits(11, 5), LANES[bits(21, 2) as usize]),
        "ftf" => format!("vf{:02}{}", bits(16, 5), LANES[bits(23, 2) as usize]),
        "id" => format!("vi{:02}", bits(6, 4)),
        "imm5" => signed(6, 5).to_string(),
        "imm12" => format!("{:#x}", bits(21, 1) << 11 | bits(0, 11)),
        "imm15" => format!("{:#x}", bits(21, 4) << 11 | bits(0, 11)),
        "imm24" => format!("{:#x}", bits(0, 24)),
        "target" => target.to_owned(),
        _ if name.starts_with("ft") => format!("vf{:02}{}", bits(16, 5), &name[2..]),
        _ => name.replace("imm11", &signed(0, 11).to_string()).replace("it", &it).replace("is", &is),
    };
    let mut parts = template.split(' ');
    let mut name = parts.next().unwrap_or_default().to_owned();
    if name.ends_with('.') {
        name.extend((0..4).filter(|lane| bits(24 - lane, 1) == 1).map(|lane| LANES[lane as usize]));
    }
    let operands: Vec<_> = parts.map(operand).collect();
    format!("{} {}", name.trim_end_matches('.'), operands.join(", ")).trim_end().to_owned()
}

/// `place` is the pair's address and the size of micro memory. Without it, a branch shows a distance in pairs.
pub fn disassemble(pair: u64, place: Option<(u32, u32)>) -> Pair {
    let (upper, lower) = ((pair >> 32) as u32, pair as u32);
    let flags = "IEMDT".chars().zip(0..).filter(|(_, n)| upper >> (31 - n) & 1 == 1).map(|(flag, _)| flag).collect();
    let distance = 1 + ((lower as i32) << 21 >> 21);
    let target = place.map(|(address, size)| address.wrapping_add_signed(8 * distance) % size);
    let shown = target.map_or_else(|| format!("{distance:+} pairs"), |target| format!("{target:#06x}"));
    let loaded = format!("loi {lower:#010x}");
    let template = match lower >> 25 {
        _ if upper >> 31 == 1 => Some(&*loaded),
        _ if lower == 0x8000_033C => Some("nop"),
        0x40 => find(SPECIAL, function(lower)),
        code => find(LOWER, code),
    };
    Pair {
        flags,
        upper: fill(upper_template(upper).as_deref(), upper, ""),
        lower: fill(template, lower, &shown),
        target: target.filter(|_| template.is_some_and(|template| template.ends_with("target"))),
    }
}
