//! Numbered things that are linked into groups.

/// A disjoint-set forest. The root of a group is its lowest member.
#[derive(Clone, Default)]
pub struct Groups(Vec<usize>);

impl Groups {
    /// Starts again with `count` members, each by itself.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count);
    }

    /// Puts two members in one group.
    pub fn link(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}
