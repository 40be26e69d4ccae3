//! A tree of boxes in `f64`, built afresh for each tick that needs it. Parry's is in `f32`, which a
//! planet's radius away from the origin cannot tell a hull from the air beside it.

use nalgebra::Vector3;

/// The lowest and highest corners of a box.
pub type Span = (Vector3<f64>, Vector3<f64>);

#[derive(Clone, Copy)]
struct Node {
    span: Span,
    /// The place of the first node that is not under this one.
    after: u32,
    /// What it holds, if it is a leaf.
    item: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Tree {
    /// Each is followed by those under it.
    nodes: Vec<Node>,
    leaves: Vec<(Span, u32)>,
}

/// The box round a ball that went from one point to another.
pub fn swept(from_m: &Vector3<f64>, to_m: &Vector3<f64>, radius_m: f64) -> Span {
    (
        from_m.inf(to_m).add_scalar(-radius_m),
        from_m.sup(to_m).add_scalar(radius_m),
    )
}

impl Tree {
    pub fn rebuild(&mut self, spans: impl Iterator<Item = Span>) {
        self.leaves.clear();
        self.leaves.extend(spans.zip(0..));
        self.nodes.clear();
        grow(&mut self.nodes, &mut self.leaves);
    }

    /// Gives `each` the number of every box that overlaps `span`.
    pub fn overlapping(&self, (low_m, high_m): &Span, mut each: impl FnMut(usize)) {
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            let (own_low_m, own_high_m) = &node.span;
            if (0..3).any(|axis| own_low_m[axis] > high_m[axis] || own_high_m[axis] < low_m[axis]) {
                at = node.after as usize;
                continue;
            }
            node.item.inspect(|item| each(*item as usize));
            at += 1;
        }
    }
}

fn grow(nodes: &mut Vec<Node>, leaves: &mut [(Span, u32)]) {
    let spans = leaves.iter().map(|leaf| leaf.0);
    let Some(span) = spans.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))) else {
        return;
    };
    let (own, item) = (nodes.len(), (leaves.len() == 1).then(|| leaves[0].1));
    nodes.push(Node {
        span,
        after: 0,
        item,
    });
    if item.is_none() {
        let (axis, half) = ((span.1 - span.0).imax(), leaves.len() / 2);
        let middle = |leaf: &(Span, u32)| leaf.0.0[axis] + leaf.0.1[axis];
        leaves.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
        let (low, high) = leaves.split_at_mut(half);
        grow(nodes, low);
        grow(nodes, high);
    }
    nodes[own].after = nodes.len() as u32;
}
