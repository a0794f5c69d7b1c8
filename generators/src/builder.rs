//! A program under construction: its open blocks, what is known of its values, and the rows that it may use.

use crate::bias::{Feature, RecipeBias};
use crate::capabilities::Capabilities;
use crate::dice::Dice;
use crate::palette::Palette;
use crate::profile::{Groups, Profile};
use heir_fuzz_ir::{Block, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

/// The share of a profile's extra groups, and of the rows in a group, that one case may use.
const GROUP_SHARE: f32 = 0.35;
const ROW_SHARE: f32 = 0.7;
const FOCUS_WEIGHT: f32 = 2.5;
const MAX_REGION_DEPTH: usize = 4;

type Build = fn(&mut Builder, &Type) -> Option<Value>;

pub(crate) struct Row {
    pub name: &'static str,
    /// A case must have all of these.
    pub groups: Groups,
    pub weight: f32,
    /// Never switched off, as its group is nothing without it.
    pub essential: bool,
    pub fits: fn(&Type) -> bool,
    /// Gives `None` if the op cannot be made here after all.
    pub build: Build,
}

pub(crate) const fn row(
    name: &'static str,
    groups: Groups,
    weight: f32,
    fits: fn(&Type) -> bool,
    build: Build,
) -> Row {
    Row { name, groups, weight, essential: false, fits, build }
}

impl Row {
    pub const fn essential(self) -> Self {
        Self { essential: true, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    /// A function or generic, which gains an argument whenever its body wants one.
    Function,
    Generic,
    Closed,
}

pub(crate) struct Frame {
    pub opening: Opening,
    pub block: Block,
    pub visible: Vec<Value>,
}

impl Frame {
    pub fn new(opening: Opening, args: Vec<Value>) -> Self {
        Self { opening, visible: args.clone(), block: Block::new(args, Vec::new()) }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Facts {
    pub used: bool,
    pub secret: bool,
    /// The least and the greatest value of an index.
    pub range: Option<(i64, i64)>,
    pub is_affine_counter: bool,
}

pub(crate) struct Builder<'a, 'd> {
    pub dice: &'a mut Dice<'d>,
    pub capabilities: &'a Capabilities,
    pub profile: Profile,
    pub palette: Palette,
    pub module: Module,
    pub frames: Vec<Frame>,
    /// Helper functions and globals.
    pub symbols: Vec<Op>,
    pub features: Vec<Feature>,
    /// Ops that may still be made.
    pub budget: usize,
    /// How often the current block runs.
    pub trips: i64,
    pub constants_only: bool,
    pub in_helper: bool,
    /// Whether values outside generics may have secret types.
    pub secret_types: bool,
    /// Unset in regions whose order of execution is open.
    pub effects_allowed: bool,
    /// Set when a value was asked for that cannot be made; the program is then of no use.
    pub stuck: bool,
    pub bias: Option<&'a RecipeBias>,
    groups: Groups,
    pub rows: Vec<(&'static Row, f32)>,
    /// The row for the next [`Builder::body_value`] that it fits.
    pub wanted_in_body: Option<&'static Row>,
    pub weights_by_type: Vec<(Type, Vec<f32>)>,
    /// No switch or quirk is on in a smaller share of cases.
    pub least_share: f32,
    pub switches: FxHashMap<&'static str, bool>,
    facts: Vec<Facts>,
}

impl<'a, 'd> Builder<'a, 'd> {
    pub fn new(
        dice: &'a mut Dice<'d>,
        capabilities: &'a Capabilities,
        bias: Option<&'a RecipeBias>,
        profile: Profile,
        table: impl Iterator<Item = &'static Row>,
    ) -> Self {
        let extras = profile.extras.iter();
        let groups = extras.filter(|_| dice.chance(GROUP_SHARE)).fold(profile.focus, |all, one| all | one);
        let rows = table
            .filter(|row| groups.contains(row.groups) && (row.essential || dice.chance(ROW_SHARE)))
            .map(|row| {
                (row, row.weight * if row.groups.intersects(profile.focus) { FOCUS_WEIGHT } else { 1.0 })
            })
            .collect();
        Self {
            dice,
            capabilities,
            profile,
            palette: Palette::default(),
            module: Module::default(),
            frames: Vec::new(),
            symbols: Vec::new(),
            features: Vec::new(),
            budget: 0,
            trips: 1,
            constants_only: false,
            in_helper: false,
            secret_types: groups.contains(Groups::SECRET),
            effects_allowed: true,
            stuck: false,
            bias,
            groups,
            rows,
            wanted_in_body: None,
            weights_by_type: Vec::new(),
            least_share: 0.0,
            switches: FxHashMap::default(),
            facts: Vec::new(),
        }
    }

    pub fn has(&self, groups: Groups) -> bool {
        self.groups.intersects(groups)
    }

    pub fn facts(&mut self, value: Value) -> &mut Facts {
        self.facts.resize(self.module.types.len(), Facts::default());
        &mut self.facts[value.index()]
    }

    pub fn ty(&self, value: Value) -> Type {
        self.module.ty(value).clone()
    }

    /// The values in scope that pass the test, innermost and newest first.
    pub fn visible(&self, test: impl Fn(&Type, Facts) -> bool) -> Vec<Value> {
        let facts = |value: &Value| self.facts.get(value.index()).copied().unwrap_or_default();
        let all = self.frames.iter().rev().flat_map(|frame| frame.visible.iter().rev().copied());
        all.filter(|value| test(self.module.ty(*value), facts(value))).collect()
    }

    /// Takes a value out of scope, so that no later op picks it up.
    pub fn hide(&mut self, value: Value) -> Value {
        self.frames.iter_mut().for_each(|frame| frame.visible.retain(|other| *other != value));
        value
    }

    pub fn in_generic(&self) -> bool {
        self.frames.iter().any(|frame| frame.opening == Opening::Generic)
    }

    pub fn may_conceal(&self) -> bool {
        self.secret_types && !self.in_generic()
    }

    pub fn without_effects<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.effects_allowed, false);
        let made = make(self);
        self.effects_allowed = outer;
        made
    }

    pub fn may_nest(&self) -> bool {
        self.frames.len() < MAX_REGION_DEPTH
    }

    pub fn push(&mut self, mut op: Op, results: &[Type]) -> Vec<Value> {
        let mut secret = false;
        for &value in op.operands.iter().chain(op.blocks().flat_map(Block::yielded)) {
            self.facts(value).used = true;
            secret |= self.facts(value).secret;
        }
        op.results = results.iter().map(|ty| self.module.new_value(ty)).collect();
        let values = op.results.clone();
        values.iter().for_each(|value| self.facts(*value).secret = secret);
        let frame = self.frames.last_mut().expect("ops are made inside a block");
        frame.visible.extend(&values);
        frame.block.ops.push(op);
        values
    }

    pub fn emit(&mut self, op: Op, result: &Type) -> Value {
        self.push(op, std::slice::from_ref(result))[0]
    }

    pub fn op(&mut self, name: &str, operands: impl Into<Vec<Value>>, result: &Type) -> Value {
        self.emit(Op::new(name, operands), result)
    }

    /// A block with arguments of these types. `body` returns the operands of the terminator.
    pub fn block(
        &mut self,
        opening: Opening,
        args: &[Type],
        terminator: &str,
        body: impl FnOnce(&mut Self, &[Value]) -> Vec<Value>,
    ) -> Block {
        let args: Vec<Value> = args.iter().map(|ty| self.module.new_value(ty)).collect();
        self.frames.push(Frame::new(opening, args.clone()));
        let yielded = body(self, &args);
        self.push(Op::new(terminator, yielded), &[]);
        self.frames.pop().expect("the frame pushed above").block
    }

    /// Runs `make` in front of the region that is being built.
    pub fn outside<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.frames.pop().expect("a region is being built");
        let made = make(self);
        self.frames.push(inner);
        made
    }
}
