//! Blobs that are compressed together. A draft is nearly its released file, and one county's report much like the next.

use rusqlite::{Connection, OptionalExtension, Result, params};

/// To read one blob, its whole pack is unpacked. Only a single blob makes a longer one.
pub const LONGEST: usize = 4 << 20;
const LEVEL: i32 = 3;

/// Where a blob lies.
pub struct Place {
    pub pack: i64,
    pub start: u32,
    pub length: u32,
}

impl Place {
    fn range(&self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

pub fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    zstd::bulk::compress(bytes, LEVEL).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

/// Nothing, if they are damaged.
pub fn decompress(bytes: &[u8]) -> Option<Vec<u8>> {
    zstd::decode_all(bytes).ok()
}

/// Stores the blobs as one pack, and gives the place of each.
pub fn add(connection: &Connection, blobs: &[&[u8]]) -> Result<Vec<Place>> {
    let bytes = if let [only] = blobs { compress(only)? } else { compress(&blobs.concat())? };
    let length: usize = blobs.iter().map(|blob| blob.len()).sum();
    let mut insert = connection.prepare_cached("INSERT INTO packs (blobs, length, bytes) VALUES (?1, ?2, ?3)")?;
    let pack = insert.insert(params![blobs.len() as i64, length as i64, bytes])?;
    let place = |next: &mut u32, blob: &&[u8]| {
        let length = blob.len() as u32;
        Some(Place { pack, start: std::mem::replace(next, *next + length), length })
    };
    Ok(blobs.iter().scan(0, place).collect())
}

fn stored(connection: &Connection, pack: i64) -> Result<Option<Vec<u8>>> {
    connection.prepare_cached("SELECT bytes FROM packs WHERE id = ?1")?.query_row([pack], |row| row.get(0)).optional()
}

/// The pack that was last read, since the next blob is likely to be in it too.
#[derive(Default)]
pub struct Reader {
    /// It is known by its bytes and not by its number, so that a later change in the store still shows.
    stored: Vec<u8>,
    unpacked: Vec<u8>,
}

impl Reader {
    /// Nothing, if the pack is lost or damaged.
    pub fn read(&mut self, connection: &Connection, place: &Place) -> Result<Option<Vec<u8>>> {
        let Some(stored) = stored(connection, place.pack)? else { return Ok(None) };
        if stored != self.stored {
            let Some(unpacked) = decompress(&stored) else { return Ok(None) };
            if place.range() == (0..unpacked.len()) {
                return Ok(Some(unpacked));
            }
            *self = Reader { stored, unpacked };
        }
        Ok(self.unpacked.get(place.range()).map(<[u8]>::to_vec))
    }
}

/// Those that still hold a blob that has been removed.
pub fn with_scraps(connection: &Connection) -> Result<Vec<i64>> {
    let query = "SELECT id FROM packs WHERE blobs > (SELECT count(*) FROM blobs WHERE pack = packs.id)";
    connection.prepare(query)?.query_map([], |row| row.get(0))?.collect()
}

/// Puts zeros, which take no room, where no blob lies any more. False if the pack is damaged.
pub fn clear_scraps(connection: &Connection, pack: i64) -> Result<bool> {
    let Some(stored) = stored(connection, pack)? else { return Ok(true) };
    let Some(old) = decompress(&stored) else { return Ok(false) };
    let mut query = connection.prepare_cached("SELECT start, length FROM blobs WHERE pack = ?1")?;
    let places = query.query_map([pack], |row| Ok(Place { pack, start: row.get(0)?, length: row.get(1)? }))?;
    let (mut new, mut count, mut length) = (vec![0; old.len()], 0_i64, 0_i64);
    for place in places {
        let range = place?.range();
        let Some(bytes) = old.get(range.clone()) else { return Ok(false) };
        new[range].copy_from_slice(bytes);
        (count, length) = (count + 1, length + bytes.len() as i64);
    }
    let update = "UPDATE packs SET blobs = ?2, length = ?3, bytes = ?4 WHERE id = ?1";
    connection.execute(update, params![pack, count, length, compress(&new)?]).map(|_| true)
}
