//! Macros for the parts of `tables.rs` and `storage.rs` that differ only in their names. They expand where the prelude
//! of the generated module is in scope.

/// Gives an archetype its tables. One that is `own` is the game's, and not a module's.
#[doc(hidden)]
#[macro_export]
macro_rules! __archetype {
    (own $name:ident, $tables:expr) => {
        rt::archetype!($name, $tables);

        impl rt::Archetype for data::$name {
            type Schema = schema::Schema;
        }
    };
    ($name:ident, $tables:expr) => {
        impl rt::ArchetypeIn<schema::Schema> for data::$name {
            const TABLES: &'static rt::TableSet = $tables;
        }
    };
}

/// Implements the methods that lend the columns of a table. Each column is `split(Columns)`, `plain` or `guarded`, and
/// that of a state's data says `if` the table has that component.
#[doc(hidden)]
#[macro_export]
macro_rules! __lend_table {
    ($table:ident {}) => {
        rt::lend_table!($table, stores, run, { lent_: rt::PhantomData }, { lent_: rt::PhantomData });
    };
    ($table:ident { $($field:ident: $form:ident $(($columns:ident))? $(if $of_state:ident)?),+ $(,)? }) => {
        rt::lend_table!(
            $table, stores, run,
            { $($field: rt::lend_column!(read $form $($columns)?, stores.$field, run $(, $of_state)?)),+ },
            { $($field: rt::lend_column!(write $form $($columns)?, stores.$field, run $(, $of_state)?)),+ }
        );
    };
    ($table:ident, $stores:ident, $run:ident, $read:tt, $written:tt) => {
        #[inline]
        fn read_table<'a>($stores: &'a storage::Stores, $run: rt::Run<'_>) -> $table<'a> {
            $table $read
        }

        #[inline]
        fn write_table<'a>($stores: &'a mut storage::Stores, $run: rt::Run<'_>) -> $table<'a, rt::Write> {
            $table $written
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __lend_column {
    ($($form:ident)+, $store:expr, $run:ident, $of_state:ident) => {
        $run.has::<schema::Schema, data::$of_state>().then(|| rt::lend_column!($($form)+, $store, $run))
    };
    (read split $columns:ident, $store:expr, $run:ident) => { $columns::read($store.slices($run)) };
    (write split $columns:ident, $store:expr, $run:ident) => { $columns::write($store.slices_mut($run)) };
    (read $whole:ident, $store:expr, $run:ident) => { $store.slices($run) };
    (write plain, $store:expr, $run:ident) => { $store.slices_mut($run) };
    (write guarded, $store:expr, $run:ident) => { $store.guarded($run) };
}

/// Fills in how a component is stored: `split`, `plain` or `guarded`, and with how many columns if they are inline.
#[doc(hidden)]
#[macro_export]
macro_rules! __stored {
    ($name:ident, $form:ident $(, $count:literal inline)?) => {
        rt::stored!(@column $form $name);
        rt::stored!(@columns $($count)?);
        const INDEX: usize = Component::$name as usize;
    };
    (@column split $name:ident) => {
        type Ref<'a> = rt::Copied<Self>;
        type Column = rt::Packed<tables::$name<'static>>;
    };
    (@column plain $name:ident) => {
        type Ref<'a> = rt::Copied<Self>;
        type Column = rt::Packed<rt::Whole<Self>>;
    };
    (@column guarded $name:ident) => {
        type Ref<'a> = &'a Self;
        type Column = rt::Vec<Self>;
    };
    (@columns) => { type Columns = rt::Box<[Self::Column]>; };
    (@columns $count:literal) => { type Columns = rt::Inline<Self::Column, $count>; };
}
