//! What a front end can tell somebody who is still writing a request.

use std::path::Path;
use std::sync::Arc;

use lockgate_core::data::Data;
use lockgate_core::job::Job;
use lockgate_core::route::Route;
use lockgate_core::{Catalog, Engine, Language, Request, Result};
use lockgate_data::Panel;
use lockgate_question::Overruled;

use super::Intake;
use super::tables::Tables;
use crate::clock::this_year;

/// Tables that have been read as a panel, whatever their problems.
pub struct Loaded {
    pub panel: Arc<Panel>,
    tables: Arc<Tables>,
}

impl Loaded {
    /// Nothing, if none of the files is part of a panel.
    pub fn new(data: &Data, catalog: &Catalog) -> Option<Loaded> {
        Loaded::of(Tables::new(data.clone()), catalog)
    }

    pub(crate) fn of(tables: Arc<Tables>, catalog: &Catalog) -> Option<Loaded> {
        Some(Loaded { panel: tables.as_read(catalog.vocabulary()).ok()?, tables })
    }

    /// Where a job goes once these tables are at hand: to a report, or to a direct answer.
    pub fn route(&self, catalog: &Catalog, mut job: Job) -> Result<Route> {
        let names = self.tables.names(&self.panel, catalog.vocabulary());
        lockgate_question::hand_over(catalog, &mut job, (&self.panel, names), this_year()).map(|()| job.route)
    }

    /// Those of the catalogue's suggested questions that fit these tables.
    pub fn suggestions(&self, catalog: &Catalog, language: Language) -> Vec<String> {
        let names = self.tables.names(&self.panel, catalog.vocabulary());
        lockgate_question::suggestions(catalog, (&self.panel, names), this_year(), language)
    }
}

/// The inputs of a request that say something else than its question does. Nothing is stored.
pub fn overruled(engine: &Engine, request: Request) -> Result<Vec<Overruled>> {
    let work = Intake::new(engine).prepare(request, Path::new(""))?;
    let catalog = engine.catalog();
    let loaded = Loaded::of(work.tables, catalog).filter(|loaded| !loaded.panel.rows.is_empty());
    let named = loaded.as_ref().map(|Loaded { panel, tables }| (&**panel, tables.names(panel, catalog.vocabulary())));
    Ok(lockgate_question::overruled(catalog, &work.job, named, this_year()))
}
