//! The shapes of blocks, each in a unit cube about the origin, with +Y up and −Z forward. One
//! table of corners serves the collider, the mass and the mesh.

use nalgebra::{Matrix3, Vector3};
use serde::Deserialize;

/// The form of a kind of block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// Fills its cells.
    Cube,
    /// Half a cube, whose sloping face looks forward and up.
    Slope,
    /// A sixth of a cube, whose sloping face looks forward, up and right.
    Corner,
    /// A third of a cube, on a square base, that slopes forward and right.
    Hip,
    /// A cube without the corner at its front, top and right.
    InnerCorner,
    /// A thin sheet through the middle, level with the floor.
    Plate,
    /// An open frame that runs forward.
    Girder,
    /// Rungs on the wall behind it.
    Ladder,
    /// A flat lamp on the wall behind it.
    Lamp,
    /// A glazed pod round one seat, entered from either side.
    Canopy,
    /// A seat behind a console.
    Helm,
    /// A seat.
    Seat,
    /// An engine that pushes forward, with its nozzle at the back.
    Thruster,
    /// A cabinet of machinery.
    Machine,
    /// A pressure vessel that lies lengthwise.
    Tank,
    /// A leg from the top of its back to a foot under its front.
    Gear,
    /// A frame whose leaves slide apart, walked through from front to back.
    Door,
    /// A tyre that rolls forward, and hangs on a spring from the top of the block.
    Wheel,
    /// A ring on its front, which mates with another.
    Clamp,
    /// A rack of cells.
    Battery,
    /// A glowing core in a cage.
    Reactor,
    /// A ribbed box.
    Container,
    /// A furnace with a chimney.
    Refinery,
    /// A printer's bed under a gantry.
    Fabricator,
    /// A rack of pressure bottles.
    OxygenMaker,
    /// Trays of plants under glass.
    Farm,
    /// A bench with instruments.
    Lab,
    /// An upright couch with a cross.
    Medical,
    /// A motor behind a cone that points forward.
    Drill,
    /// A barrel that points forward.
    Cannon,
    /// A box of tubes that point forward.
    Rack,
    /// A pedestal, with a gun that swivels above it.
    Turret,
}

/// A convex shape with flat faces.
#[derive(Clone, Copy, Debug)]
pub struct Polyhedron {
    /// Its corners.
    pub corners: &'static [[f64; 3]],
    /// The corners of each face, counter-clockwise seen from outside.
    pub faces: &'static [&'static [usize]],
}

/// One convex piece of a shape's collider.
pub(super) enum Piece {
    /// A box between two corners.
    Cuboid([f64; 3], [f64; 3]),
    Convex(&'static [[f64; 3]]),
}

const H: f64 = 0.5;

// Every polyhedron is part of this cube. The three corners of the base that all share come first.
const CUBE: Polyhedron = Polyhedron {
    corners: &[
        [-H, -H, H],
        [H, -H, H],
        [-H, -H, -H],
        [-H, H, H],
        [H, -H, -H],
        [H, H, H],
        [-H, H, -H],
        [H, H, -H],
    ],
    faces: &[
        &[0, 2, 4, 1],
        &[0, 1, 5, 3],
        &[0, 3, 6, 2],
        &[1, 4, 7, 5],
        &[2, 6, 7, 4],
        &[3, 5, 7, 6],
    ],
};
const INNER_CORNER: Polyhedron = Polyhedron {
    corners: CUBE.corners.split_at(7).0,
    faces: &[
        &[0, 2, 4, 1],
        &[0, 1, 5, 3],
        &[0, 3, 6, 2],
        &[1, 4, 5],
        &[2, 6, 4],
        &[3, 5, 6],
        &[4, 6, 5],
    ],
};
const SLOPE: Polyhedron = Polyhedron {
    corners: CUBE.corners.split_at(6).0,
    faces: &[
        &[0, 2, 4, 1],
        &[0, 1, 5, 3],
        &[0, 3, 2],
        &[1, 4, 5],
        &[2, 3, 5, 4],
    ],
};
const HIP: Polyhedron = Polyhedron {
    corners: CUBE.corners.split_at(5).0,
    faces: &[
        &[0, 2, 4, 1],
        &[0, 1, 3],
        &[0, 3, 2],
        &[1, 4, 3],
        &[2, 3, 4],
    ],
};
const CORNER: Polyhedron = Polyhedron {
    corners: CUBE.corners.split_at(4).0,
    faces: &[&[0, 2, 1], &[0, 1, 3], &[0, 3, 2], &[1, 2, 3]],
};

impl Shape {
    /// Its corners and faces, if it is a plain solid.
    pub fn polyhedron(self) -> Option<Polyhedron> {
        match self {
            Self::Cube => Some(CUBE),
            Self::Slope => Some(SLOPE),
            Self::Corner => Some(CORNER),
            Self::Hip => Some(HIP),
            Self::InnerCorner => Some(INNER_CORNER),
            _ => None,
        }
    }

    /// Whether its collider is all of its cells, and so can merge with its neighbours'.
    pub(super) fn fills_cells(self) -> bool {
        matches!(self.pieces(), [Piece::Cuboid(low, high)] if *low == [-H; 3] && *high == [H; 3])
    }

    /// Whether it stands in a room, as opposed to bounding one.
    pub(super) fn is_furniture(self) -> bool {
        matches!(
            self,
            Self::Ladder | Self::Lamp | Self::Helm | Self::Seat | Self::Gear | Self::Wheel
        )
    }

    /// Whether it stops air. One that does counts as filling its cells, so a wall of wedges seals.
    pub(super) fn is_airtight(self) -> bool {
        !(self.is_furniture() || matches!(self, Self::Girder | Self::Plate))
    }

    /// Whether its plane of symmetry lies between its forward and its right.
    pub(super) fn is_diagonal(self) -> bool {
        matches!(self, Self::Corner | Self::Hip | Self::InnerCorner)
    }

    /// Its collider. A seat leaves the sitter's place and both sides clear, to be got out of.
    pub(super) fn pieces(self) -> &'static [Piece] {
        use Piece::{Convex, Cuboid};
        match self {
            Self::Cube
            | Self::Girder
            | Self::Thruster
            | Self::Machine
            | Self::Tank
            | Self::Clamp
            | Self::Battery
            | Self::Reactor
            | Self::Refinery
            | Self::Fabricator
            | Self::OxygenMaker
            | Self::Farm
            | Self::Lab
            | Self::Medical
            | Self::Drill
            | Self::Cannon
            | Self::Rack
            | Self::Container => &[Cuboid([-H; 3], [H; 3])],
            // The frame alone: the hull adds the leaves, which come and go.
            Self::Door => &[
                Cuboid([-H, -H, -H], [-0.42, H, H]),
                Cuboid([0.42, -H, -H], [H, H, H]),
                Cuboid([-0.42, 0.42, -H], [0.42, H, H]),
            ],
            // What is left of the tyre above the end of its spring's travel.
            Self::Wheel => &[Convex(&[
                [-0.35, -0.22, -0.1],
                [0.35, -0.22, -0.1],
                [-0.35, -0.22, 0.1],
                [0.35, -0.22, 0.1],
                [-0.35, 0.1, -0.4],
                [0.35, 0.1, -0.4],
                [-0.35, 0.1, 0.4],
                [0.35, 0.1, 0.4],
                [-0.35, H, -0.25],
                [0.35, H, -0.25],
                [-0.35, H, 0.25],
                [0.35, H, 0.25],
            ])],
            // The pedestal alone, so that the gun sees over it and down past it.
            Self::Turret => &[Cuboid([-0.3, -H, -0.3], [0.3, 0.08, 0.3])],
            Self::Slope => &[Convex(SLOPE.corners)],
            Self::Corner => &[Convex(CORNER.corners)],
            Self::Hip => &[Convex(HIP.corners)],
            Self::InnerCorner => &[Convex(INNER_CORNER.corners)],
            Self::Plate => &[Cuboid([-H, -0.05, -H], [H, 0.05, H])],
            Self::Ladder | Self::Lamp => &[],
            Self::Canopy => &[
                Cuboid([-H, -H, -0.2], [H, -0.43, H]),
                Cuboid([-0.35, 0.44, -0.1], [0.35, H, H]),
                Convex(&[
                    [-H, -H, -0.2],
                    [H, -H, -0.2],
                    [-0.25, -0.35, -H],
                    [0.25, -0.35, -H],
                    [-0.25, -0.1, -H],
                    [0.25, -0.1, -H],
                    [-0.35, 0.35, -0.2],
                    [0.35, 0.35, -0.2],
                ]),
            ],
            Self::Helm => &[
                Cuboid([-0.4, -H, -H], [0.4, 0.0, -0.3]),
                Cuboid([-0.2, -H, 0.42], [0.2, 0.35, H]),
            ],
            Self::Seat => &[Cuboid([-0.3, -H, 0.35], [0.3, 0.35, H])],
            Self::Gear => &[
                Cuboid([-0.4, -H, -H], [0.4, -0.42, 0.0]),
                Convex(&[
                    [-0.1, -0.42, -0.32],
                    [0.1, -0.42, -0.32],
                    [-0.1, -0.42, -0.18],
                    [0.1, -0.42, -0.18],
                    [-0.2, H, 0.3],
                    [0.2, H, 0.3],
                    [-0.2, 0.1, H],
                    [0.2, 0.1, H],
                    [-0.2, H, H],
                    [0.2, H, H],
                ]),
            ],
        }
    }

    /// Its centroid, and the covariance of its points about that. A device counts as a full box.
    pub(super) fn moments(self) -> (Vector3<f64>, Matrix3<f64>) {
        let Some(solid) = self.polyhedron().filter(|_| self != Self::Cube) else {
            return (Vector3::zeros(), Matrix3::identity() / 12.0);
        };
        // A sum over the signed tetrahedra between the origin and each triangle of the surface.
        let (mut volume, mut first, mut second) = (0.0, Vector3::zeros(), Matrix3::zeros());
        for face in solid.faces {
            for edge in face[1..].windows(2) {
                let corners = [face[0], edge[0], edge[1]].map(|i| Vector3::from(solid.corners[i]));
                let corners = Matrix3::from_columns(&corners);
                let (part, sum) = (corners.determinant() / 6.0, corners.column_sum());
                volume += part;
                first += sum * (part / 4.0);
                second += (corners * corners.transpose() + sum * sum.transpose()) * (part / 20.0);
            }
        }
        let centroid = first / volume;
        (centroid, second / volume - centroid * centroid.transpose())
    }
}
