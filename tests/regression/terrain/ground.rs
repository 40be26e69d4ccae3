//! Chunks, their seams, and the heights that they promise.

use std::collections::BTreeSet;
use std::sync::Arc;

use farhold_world::cosmos::Cosmos;
use farhold_world::terrain::{ChunkId, PropKind, Terrain, lattice_triangles};
use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::any_direction;

const EARTH_M: f64 = 6_371_000.0;

fn terrain_of(name: &str, seed: u64) -> Arc<Terrain> {
    let cosmos = Cosmos::standard(seed);
    cosmos.terrain(cosmos.find(name).unwrap()).unwrap().clone()
}

/// Rough and smooth ground, from the smallest to the largest.
fn every_kind() -> Vec<Arc<Terrain>> {
    let waves = |up: &Vector3<f64>| 9.0 * (up.x * 1e5).sin() * (up.z * 7e4).cos();
    vec![
        terrain_of("planet", 1),
        terrain_of("moon", 2),
        Arc::new(Terrain::from_heights(EARTH_M, (-9.0, 9.0), waves)),
        Arc::new(Terrain::smooth(50.0)),
        Arc::new(Terrain::smooth(EARTH_M)),
    ]
}

/// The cube's corners, the middles of its edges and faces, and some other places.
fn places() -> Vec<Vector3<f64>> {
    let mut random = Pcg32::seed_from_u64(7);
    (0..27)
        .filter(|&index| index != 13)
        .map(|index| {
            Vector3::new(index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1)
                .cast()
                .normalize()
        })
        .chain((0..6).map(|_| any_direction(&mut random)))
        .collect()
}

fn chunks_under(terrain: &Terrain, up: &Vector3<f64>, radius_m: f64) -> Vec<ChunkId> {
    let mut chunks = Vec::new();
    terrain.chunks_near(&(up * terrain.radius_m()), radius_m, &mut chunks);
    chunks
}

fn triangles(terrain: &Terrain, chunk: ChunkId) -> Vec<[Vector3<f64>; 3]> {
    let mesh = terrain.mesh(chunk).unwrap();
    let corner = |index: u32| mesh.origin_m + mesh.vertices[index as usize].cast();
    mesh.triangles
        .iter()
        .map(|triangle| triangle.map(corner))
        .collect()
}

/// The distance from the centre at which a ray towards `up` meets the outer side of a triangle.
fn strike(triangles: &[[Vector3<f64>; 3]], up: &Vector3<f64>) -> Option<f64> {
    triangles.iter().find_map(|[a, b, c]| {
        let normal = (b - a).cross(&(c - a));
        let distance_m = normal.dot(a) / normal.dot(up);
        let inside = |from: &Vector3<f64>, to: &Vector3<f64>| {
            (to - from).cross(&(up * distance_m - from)).dot(up) > -1e-5 * (to - from).norm()
        };
        (inside(a, b) && inside(b, c) && inside(c, a)).then_some(distance_m)
    })
}

#[test]
fn nan_height_is_refused() {
    let chunk = ChunkId::roots()[4].children()[2];
    let spot = chunk.direction(0.25, 0.75);
    for (bad_m, everywhere) in [(f64::NAN, false), (f64::NAN, true), (f64::INFINITY, false)] {
        let height_m = move |up: &Vector3<f64>| {
            if everywhere || *up == spot {
                bad_m
            } else {
                1.0
            }
        };
        let terrain = Terrain::from_heights(60.0, (0.0, 2.0), height_m);
        let error = terrain.mesh(chunk).unwrap_err();
        assert_eq!(error.chunk, chunk);
        assert!(error.to_string().contains(&chunk.to_string()), "{error}");
        assert_eq!(terrain.mesh(ChunkId::roots()[0]).is_err(), everywhere);
    }
}

#[test]
fn height_is_that_of_the_finest_triangles_under_every_point_of_a_ball() {
    let mut random = Pcg32::seed_from_u64(3);
    for terrain in &every_kind()[..3] {
        for place in places() {
            let reach_m = random.random_range(0.5..20.0);
            let chunks = chunks_under(terrain, &place, reach_m);
            assert!(chunks.len() <= 12, "{} chunks at {place:?}", chunks.len());
            let ground: Vec<_> = chunks
                .iter()
                .flat_map(|&id| triangles(terrain, id))
                .collect();
            for share in [0.0, 0.3, 0.6, 1.0, 1.0, 1.0, 1.0, 1.0] {
                let aside_m =
                    place.cross(&any_direction(&mut random)).normalize() * reach_m * share;
                let point_m = place * terrain.radius_m() + aside_m;
                let struck_m = strike(&ground, &point_m.normalize()).expect("no hole");
                let error_m = struck_m - terrain.radius_m() - terrain.height_at(&point_m);
                assert!(
                    error_m.abs() < 1e-4,
                    "{terrain:?} at {point_m:?}: {error_m} m"
                );
            }
        }
    }
}

#[test]
fn chunks_meet_without_a_gap_across_seams_and_faces() {
    for terrain in every_kind() {
        for place in &places()[..26] {
            // Those places are corners of chunks, so all edges near one are shared by two triangles.
            let near_m = terrain.chunk_width_m(terrain.finest_level()) * 0.3;
            let cells = (terrain.cells_per_face() >> terrain.finest_level()) as u32;
            let mut edges = BTreeSet::new();
            for chunk in chunks_under(&terrain, place, 0.01) {
                let points = terrain.survey(chunk, cells, 0).unwrap();
                for [a, b, c] in lattice_triangles(cells) {
                    for ends in [[a, b], [b, c], [c, a]] {
                        let ends_m = ends.map(|index| points[index as usize].0);
                        let off = |end_m: &Vector3<f64>| (end_m.normalize() - place).norm();
                        if ends_m
                            .iter()
                            .all(|end_m| off(end_m) * terrain.radius_m() < near_m)
                        {
                            let bits =
                                ends_m.map(|end_m| end_m.data.0[0].map(|m| (m + 0.0).to_bits()));
                            assert!(edges.insert(bits), "{chunk} overlaps another");
                        }
                    }
                }
            }
            assert!(edges.len() > 50);
            let open = edges
                .iter()
                .filter(|&&[a, b]| !edges.contains(&[b, a]))
                .count();
            assert_eq!(open, 0, "{terrain:?} at {place:?}");
        }
    }
}

#[test]
fn smooth_planets_of_any_size_are_round_to_two_millimetres() {
    for radius_m in [
        1.0, 5.0, 11.0, 23.0, 50.0, 137.0, 600.0, 2_300.0, 6e4, EARTH_M, 7e8,
    ] {
        let terrain = Terrain::smooth(radius_m);
        let width_m = terrain.chunk_width_m(terrain.finest_level());
        assert!(width_m <= 64.0 && width_m > (0.2 * radius_m).min(20.0).min(radius_m.sqrt() * 0.8));
        for place in places() {
            for [a, b, c] in triangles(&terrain, chunks_under(&terrain, &place, 0.0)[0]) {
                for point_m in [a, (a + b) / 2.0, (a + c) / 2.0, (a + b + c) / 3.0] {
                    let height_m = point_m.norm() - radius_m;
                    assert!(
                        (-0.002..1e-5).contains(&height_m),
                        "{height_m} m at {radius_m} m"
                    );
                }
            }
        }
    }
}

#[test]
fn a_ball_round_a_small_planet_holds_each_chunk_once() {
    let terrain = Terrain::smooth(5.0);
    let chunks = chunks_under(&terrain, &Vector3::y(), 30.0);
    assert_eq!(chunks.len(), 6 << (2 * terrain.finest_level()));
    assert!(chunks.is_sorted_by(|a, b| a < b));
}

#[test]
fn a_seed_gives_the_same_ground_in_any_order_and_another_seed_does_not() {
    let [first, again, other] = [5, 5, 6].map(|seed| terrain_of("moon", seed));
    let chunks = chunks_under(&first, &Vector3::new(0.6, 0.0, 0.8), 60.0);
    let meshes: Vec<_> = chunks.par_iter().map(|&chunk| first.mesh(chunk)).collect();
    for (&chunk, mesh) in chunks.iter().zip(&meshes).rev() {
        assert_eq!(&again.mesh(chunk), mesh);
        assert_ne!(&other.mesh(chunk), mesh);
    }
}

#[test]
fn every_tree_and_boulder_is_a_closed_solid_in_its_chunk_and_none_is_on_the_start() {
    let cosmos = Cosmos::standard(1);
    let (home, site) = cosmos.site();
    let terrain = cosmos.terrain(home).unwrap();
    let mut kinds = Vec::new();
    for chunk in chunks_under(terrain, &site.position_m.normalize(), 260.0) {
        let mesh = terrain.mesh(chunk).unwrap();
        let solids = &mesh.triangles[2 * 32 * 32..];
        let edges: BTreeSet<_> = solids
            .iter()
            .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
            .collect();
        assert!(
            edges.iter().all(|&[a, b]| edges.contains(&[b, a])),
            "{chunk}"
        );
        let faces = triangles(terrain, chunk);
        for prop in terrain.props(chunk) {
            assert!((prop.foot_m - site.position_m).norm() > 80.0);
            let ground_m = terrain.radius_m() + terrain.height_at(&prop.foot_m);
            assert!((prop.foot_m.norm() - ground_m).abs() < 0.2);
            let top_m =
                strike(&faces[2 * 32 * 32..], &prop.foot_m.normalize()).expect("it faces out");
            assert!(top_m > ground_m + 0.4, "{prop:?}");
            for corner in prop.kind.solid().flatten() {
                let up = (prop.foot_m + prop.axes_m * corner).normalize();
                assert_eq!(chunks_under(terrain, &up, 0.0), [chunk]);
            }
            kinds.push(prop.kind);
        }
    }
    for kind in [PropKind::Conifer, PropKind::Broadleaf, PropKind::Boulder] {
        assert!(kinds.contains(&kind), "no {kind:?}");
    }
}
