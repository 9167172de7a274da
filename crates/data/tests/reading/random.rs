//! A random panel, written in a random layout, must read back as it was.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;

use crate::{read, rows};

const ENTITY: usize = 0;
const PERIOD: usize = 1;
const METRIC: usize = 2;
const SHOPS: [(&str, &str); 5] =
    [("01712", "青岚店"), ("10345", "霁渚店"), ("10346", "云砚路店"), ("20871", "栖禾店"), ("99012", "芒汀店")];
/// The id, two spellings and the unit.
const METRICS: [[&str; 4]; 3] =
    [["sales", "销售额", "Turnover", "万元"], ["staff", "员工人数", "STAFF", "人"], ["rent", "rent", "rent", "元"]];

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Down,
    Across,
    Sheets,
}

/// By name, period and metric with its unit: the value, and its sheet, row and column.
type Truth = BTreeMap<(String, String, String), (f64, [usize; 3])>;
type Grid = Vec<Vec<String>>;

struct Style {
    places: [Place; 3],
    counts: [usize; 3],
    has_codes: bool,
    has_comma: bool,
    merges: bool,
    /// For each dimension, which of its spellings.
    spellings: [usize; 3],
}

impl Style {
    /// The headers of a dimension's key cells.
    fn headers(&self, dimension: usize) -> Vec<&'static str> {
        let english = self.spellings[METRIC] == 2;
        match dimension {
            ENTITY if self.has_codes => {
                vec![if english { "Code" } else { "代码" }, if english { "Name" } else { "门  店" }]
            }
            _ => vec![[["门店", "年份", "指标"], ["Shop", "Period", "Indicator"]][usize::from(english)][dimension]],
        }
    }

    /// The period as it is written, and as it is read.
    fn period(&self, at: usize) -> (String, String) {
        let (year, part) = (2019 + at, at + 1);
        match self.spellings[PERIOD] {
            0 => (year.to_string(), year.to_string()),
            1 => (format!("{year}年"), year.to_string()),
            2 => (format!("2023年第{part}季度"), format!("2023Q{part}")),
            _ => (format!("2023M0{part}"), format!("2023-0{part}")),
        }
    }

    fn cells(&self, dimension: usize, at: usize) -> Vec<String> {
        match dimension {
            ENTITY => {
                let (code, name) = SHOPS[at];
                let code = if self.spellings[ENTITY] == 1 && self.places[ENTITY] == Place::Down {
                    code.trim_start_matches('0').into()
                } else {
                    code.into()
                };
                self.has_codes
                    .then_some(code)
                    .into_iter()
                    .chain([if self.spellings[ENTITY] == 2 { name.replace('店', "\u{3000}店") } else { name.into() }])
                    .collect()
            }
            PERIOD => vec![self.period(at).0],
            _ => vec![format!("{}（{}）", METRICS[at][self.spellings[METRIC]], METRICS[at][3])],
        }
    }

    /// Every combination of the dimensions in one place.
    fn combinations(&self, order: &[usize], place: Place) -> Vec<Vec<(usize, usize)>> {
        let extend = |all: Vec<Vec<(usize, usize)>>, &dimension: &usize| {
            all.iter()
                .flat_map(|one| (0..self.counts[dimension]).map(move |at| [&one[..], &[(dimension, at)]].concat()))
                .collect()
        };
        order.iter().filter(|&&dimension| self.places[dimension] == place).fold(vec![Vec::new()], extend)
    }

    /// The key cells of each combination. Merged ones are blank where they repeat, but for the innermost.
    fn keys(&self, combinations: &[Vec<(usize, usize)>]) -> Grid {
        let keys = |(at, one): (usize, &Vec<(usize, usize)>)| {
            let repeats = |depth: usize| self.merges && at > 0 && combinations[at - 1][..=depth] == one[..=depth];
            let cells = |(depth, &(dimension, at)): (usize, &(usize, usize))| {
                self.cells(dimension, at).into_iter().map(move |cell| (depth, cell))
            };
            one.iter()
                .enumerate()
                .flat_map(cells)
                .map(|(depth, cell)| if repeats(depth) { String::new() } else { cell })
                .collect()
        };
        combinations.iter().enumerate().map(keys).collect()
    }

    fn number(&self, value: f64, random: &mut Rng) -> String {
        let plain = format!("{value:.1}");
        let text = match random.u8(..8) {
            0 if value >= 1000.0 => format!("{}_{}", &plain[..plain.len() - 5], &plain[plain.len() - 5..]),
            1 => format!("  {plain} p"),
            2 => plain
                .chars()
                .map(|c| c.to_digit(10).and_then(|digit| char::from_u32(0xFF10 + digit)).unwrap_or(c))
                .collect(),
            _ => plain,
        };
        if self.has_comma { text.replace('.', ",").replace('_', ".") } else { text.replace('_', ",") }
    }
}

fn sheets(style: &Style, random: &mut Rng) -> (Truth, Vec<Grid>) {
    let (mut order, mut truth, mut sheets) = ([ENTITY, PERIOD, METRIC], Truth::new(), Vec::new());
    random.shuffle(&mut order);
    let (down, across) = (style.combinations(&order, Place::Down), style.combinations(&order, Place::Across));
    let stub: Vec<&str> = down[0].iter().flat_map(|(dimension, _)| style.headers(*dimension)).collect();
    let (has_title, has_total, has_note) =
        (random.bool(), random.bool() && style.places[ENTITY] == Place::Down && !style.merges, random.bool());
    for sheet in style.combinations(&order, Place::Sheets) {
        let mut grid: Grid = if has_title { vec![vec!["表3-1 经营情况".into()], Vec::new()] } else { Vec::new() };
        for &(dimension, at) in &sheet {
            grid.extend(
                style
                    .headers(dimension)
                    .iter()
                    .zip(style.cells(dimension, at))
                    .map(|(name, cell)| vec![format!("{name}：{cell}")]),
            );
        }
        let levels = if across[0].is_empty() { vec![vec!["Value".to_owned()]] } else { style.keys(&across) };
        let named = random.usize(..levels[0].len());
        for level in 0..levels[0].len() {
            let corner = stub.iter().map(|name| if level == named { (*name).to_owned() } else { String::new() });
            grid.push(corner.chain(levels.iter().map(|column| column[level].clone())).collect());
        }
        for (row, mut cells) in down.iter().zip(style.keys(&down)) {
            for column in &across {
                let at: HashMap<usize, usize> = sheet.iter().chain(row).chain(column).copied().collect();
                let (value, [id, .., unit]) = (f64::from(random.u32(30_000..900_000)) / 10.0, METRICS[at[&METRIC]]);
                if at[&ENTITY] > 0 && random.u8(..12) == 0 {
                    cells.push(random.choice(["", "—", "…", "NA"]).unwrap().into());
                    continue;
                }
                let key = (SHOPS[at[&ENTITY]].1.to_owned(), style.period(at[&PERIOD]).1, format!("{id} {unit}"));
                truth.insert(key, (value, [sheets.len(), grid.len(), cells.len()]));
                cells.push(style.number(value, random));
            }
            grid.push(cells);
        }
        if has_total {
            let label = |(dimension, at): &(usize, usize)| {
                if *dimension == ENTITY {
                    vec!["合 计".to_owned(); style.headers(ENTITY).len()]
                } else {
                    style.cells(*dimension, *at)
                }
            };
            grid.push(down[0].iter().flat_map(label).chain(across.iter().map(|_| "77".into())).collect());
        }
        grid.extend(has_note.then(|| vec!["注：2023年为初步数, 仅供参考。".into()]));
        sheets.push(grid);
    }
    (truth, sheets)
}

/// What was written, its bytes, and its first sheet.
pub fn saved(seed: u64) -> (Truth, Vec<u8>, Grid) {
    let mut random = Rng::with_seed(seed);
    let mut places = [(); 3].map(|()| random.choice([Place::Down, Place::Across, Place::Sheets]).unwrap());
    places[random.usize(..3)] = Place::Down;
    let (counts, spellings) = (
        [random.usize(2..=5), random.usize(2..=4), random.usize(1..=3)],
        [random.usize(..3), random.usize(..4), random.usize(..3)],
    );
    let style =
        Style { places, counts, spellings, has_codes: random.bool(), has_comma: random.bool(), merges: random.bool() };
    let (mut truth, sheets) = sheets(&style, &mut random);
    if random.u8(..4) == 0 {
        let mut book = rust_xlsxwriter::Workbook::new();
        for grid in &sheets {
            let sheet = book.add_worksheet();
            for (down, across, cell) in grid
                .iter()
                .zip(0..)
                .flat_map(|(row, down)| row.iter().zip(0..).map(move |(cell, across)| (down, across, cell)))
            {
                match cell.parse::<f64>().ok().filter(|_| !cell.starts_with('0')) {
                    Some(number) => sheet.write(down, across, number).unwrap(),
                    None => sheet.write(down, across, cell).unwrap(),
                };
            }
        }
        return (truth, book.save_to_buffer().unwrap(), sheets[0].clone());
    }
    // In a text file the sheets stand one under another.
    truth.values_mut().for_each(|(_, [sheet, row, _])| *row += sheets[..*sheet].iter().map(Vec::len).sum::<usize>());
    let (separator, ending) = (
        random.choice(if style.has_comma { [";", "\t", ";"] } else { [",", "\t", "|"] }).unwrap(),
        random.choice(["\n", "\r\n", "\r"]).unwrap(),
    );
    let quoted = |cell: &String| if cell.contains(separator) { format!("\"{cell}\"") } else { cell.clone() };
    let text: String =
        sheets.concat().iter().map(|row| row.iter().map(quoted).collect::<Vec<_>>().join(separator) + ending).collect();
    let bytes = match random.u8(..4) {
        0 => encoding_rs::GB18030.encode(&text).0.into(),
        1 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.into_bytes(),
    };
    (truth, bytes, sheets[0].clone())
}

#[test]
fn a_random_panel_in_a_random_layout_reads_back_with_each_values_cell() {
    let mut wrong = Vec::new();
    for seed in 0..std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap()) {
        let (truth, bytes, first) = saved(seed);
        let (panel, mut found) = (read(&bytes), BTreeMap::new());
        for (column, (at, row)) in
            panel.columns.iter().flat_map(|column| panel.rows.iter().enumerate().map(move |row| (column, row)))
        {
            let (name, period) = (
                panel.entities[row.entity].name.clone().unwrap_or_default(),
                row.period.map(|period| period.to_string()),
            );
            let key = (
                name,
                period.unwrap_or_default(),
                format!("{} {}", column.id, column.unit.as_ref().map_or("", |unit| &unit.name)),
            );
            found.extend(
                panel.cell(column, at).zip(column.values().ok()).map(|(cell, values)| (key, (values[at], cell))),
            );
        }
        let cell = |[sheet, row, column]: [usize; 3]| {
            let letters: String = (column / 26)
                .checked_sub(1)
                .into_iter()
                .chain([column % 26])
                .map(|letter| char::from(b'A' + letter as u8))
                .collect();
            format!(
                "a{}!{letters}{}",
                if bytes.starts_with(b"PK") { format!("[Sheet{}]", sheet + 1) } else { String::new() },
                row + 1
            )
        };
        let wanted: BTreeMap<_, _> =
            truth.into_iter().map(|(key, (value, place))| (key, (value, cell(place)))).collect();
        let written: String = first.iter().map(|row| row.join(" | ") + "\n").collect();
        if found != wanted || !panel.problems.is_empty() {
            wrong.push(format!("seed {seed}\n{written}gave {}", rows(&panel)));
        }
    }
    wrong.sort_by_key(String::len);
    assert!(
        wrong.is_empty(),
        "{} were misread. The shortest:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(9)].join("\n\n")
    );
}
