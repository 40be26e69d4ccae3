//! The shaders, and the pipeline that each is drawn with.

use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Comparison, CullFace, Equation, Pipeline,
    PipelineParams, PrimitiveType, ShaderId, ShaderMeta, ShaderSource, VertexAttribute,
    VertexFormat, VertexStep,
};

use super::RenderError;
use super::gpu::Context;
use super::quality::Budget;
use super::uniforms::Uniforms;

/// One way of drawing. Batches are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Program {
    Shadow,
    Opaque,
    Plant,
    Cloud,
    Chequer,
    Ground,
    FarGround,
    Sky,
    Stars,
    Sun,
    Sea,
    FarSea,
    Veil,
    Glass,
    Smoke,
    Plume,
    Glow,
    Ghost,
    Lines,
    Shade,
    Spread,
    Shafts,
    Bright,
    Shrink,
    Show,
}

const COMMON: &str = include_str!("shaders/common.glsl");
const LIGHT: &str = include_str!("shaders/light.glsl");
const MODEL: &str = include_str!("shaders/model.glsl");
const SHADOW: &str = include_str!("shaders/shadow.glsl");
const PLANT: &str = include_str!("shaders/plant.glsl");
const CLOUD: &str = include_str!("shaders/cloud.glsl");
const VEIL: &str = include_str!("shaders/veil.glsl");
const GROUND: &str = include_str!("shaders/ground.glsl");
const SKY: &str = include_str!("shaders/sky.glsl");
const SHOW: &str = include_str!("shaders/show.glsl");
const FLARE: &str = include_str!("shaders/flare.glsl");

/// Each program's source, which sees its name defined in capitals.
const SOURCES: &[(Program, &str)] = &[
    (Program::Shadow, SHADOW),
    (Program::Opaque, MODEL),
    (Program::Plant, PLANT),
    (Program::Cloud, CLOUD),
    (Program::Chequer, GROUND),
    (Program::Ground, GROUND),
    (Program::FarGround, GROUND),
    (Program::Sky, SKY),
    (Program::Stars, FLARE),
    (Program::Sun, FLARE),
    (Program::Sea, GROUND),
    (Program::FarSea, GROUND),
    (Program::Veil, VEIL),
    (Program::Glass, MODEL),
    (Program::Smoke, FLARE),
    (Program::Plume, FLARE),
    (Program::Glow, FLARE),
    (Program::Ghost, MODEL),
    (Program::Lines, FLARE),
    (Program::Shade, SHADOW),
    (Program::Spread, SHOW),
    (Program::Shafts, SHOW),
    (Program::Bright, SHOW),
    (Program::Shrink, SHOW),
    (Program::Show, SHOW),
];

/// The fields of [`Vertex`](super::Vertex), then those of a placing.
const MESH_INPUTS: [VertexAttribute; 8] = [
    VertexAttribute::new("aPosition", VertexFormat::Float3),
    VertexAttribute::new("aNormal", VertexFormat::Float3),
    VertexAttribute::new("aColour", VertexFormat::Byte4),
    VertexAttribute::new("aSurface", VertexFormat::Float3),
    VertexAttribute::with_buffer("aRowX", VertexFormat::Float4, 1),
    VertexAttribute::with_buffer("aRowY", VertexFormat::Float4, 1),
    VertexAttribute::with_buffer("aRowZ", VertexFormat::Float4, 1),
    VertexAttribute::with_buffer("aTint", VertexFormat::Float4, 1),
];

/// The fields of a patch's vertex.
const PATCH_INPUTS: [VertexAttribute; 6] = [
    VertexAttribute::new("aPlace", VertexFormat::Float4),
    VertexAttribute::new("aToCoarse", VertexFormat::Float4),
    VertexAttribute::new("aNormal", VertexFormat::Byte4),
    VertexAttribute::new("aCoarseNormal", VertexFormat::Byte4),
    VertexAttribute::new("aCover", VertexFormat::Byte4),
    VertexAttribute::new("aCoarseCover", VertexFormat::Byte4),
];

/// Every program, in the order of [`Program`].
pub(super) struct Programs(Vec<(ShaderId, Pipeline)>);

impl Programs {
    pub fn compile(context: Context, budget: &Budget) -> Result<Self, RenderError> {
        let compiled = SOURCES
            .iter()
            .map(|&(program, body)| compile(context, budget, program, body));
        compiled.collect::<Result<_, _>>().map(Self)
    }

    pub fn pipeline(&self, program: Program) -> &Pipeline {
        &self.0[program as usize].1
    }

    pub fn free(self, context: Context) {
        for (shader, pipeline) in self.0 {
            context.delete_pipeline(pipeline);
            context.delete_shader(shader);
        }
    }
}

fn compile(
    context: Context,
    budget: &Budget,
    program: Program,
    body: &str,
) -> Result<(ShaderId, Pipeline), RenderError> {
    let name = format!("{program:?}").to_uppercase();
    let (shading, maps, smooths) = (
        budget.shading,
        budget.shadows_m.len(),
        u8::from(budget.smooths()),
    );
    let [vertex, fragment] = ["VERTEX", "FRAGMENT"].map(|stage| {
        format!(
            "#version 150\n#define {stage}\n#define {name}\n#define QUALITY {shading}\n\
                 #define MAPS {maps}\n#define SMOOTHS {smooths}\n{COMMON}{LIGHT}{body}"
        )
    });
    let source = ShaderSource::Glsl {
        vertex: &vertex,
        fragment: &fragment,
    };
    let meta = ShaderMeta {
        uniforms: Uniforms::layout(),
        images: ["uGrain", "uShadows", "uOverlay"].map(str::to_owned).into(),
    };
    let shader = context
        .new_shader(source, meta)
        .map_err(|error| RenderError::Shader {
            shader: name.to_lowercase(),
            cause: error.to_string(),
        })?;
    let per_placing = BufferLayout {
        step_func: VertexStep::PerInstance,
        ..BufferLayout::default()
    };
    let buffers = [BufferLayout::default(), per_placing];
    let pipeline: Pipeline = match program {
        Program::Chequer
        | Program::Ground
        | Program::FarGround
        | Program::Sea
        | Program::FarSea => {
            context.new_pipeline(&buffers[..1], &PATCH_INPUTS, shader, program.state())
        }
        _ => context.new_pipeline(&buffers, &MESH_INPUTS, shader, program.state()),
    };
    Ok((shader, pipeline))
}

impl Program {
    /// Whether what it draws hides what is drawn behind it later.
    pub fn writes_depth(self) -> bool {
        self < Self::Sky || matches!(self, Self::Sea | Self::FarSea | Self::Ghost)
    }

    fn state(self) -> PipelineParams {
        let solid = (Self::Opaque..Self::Sky).contains(&self) || self == Self::Glass;
        // Colours come multiplied by their alpha, so one blend both covers and adds.
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        PipelineParams {
            // A blade of grass is one triangle.
            cull_face: if solid && self != Self::Plant {
                CullFace::Back
            } else {
                CullFace::Nothing
            },
            depth_test: Comparison::LessOrEqual,
            depth_write: self < Self::Shade,
            color_blend: (Self::Stars..Self::Bright)
                .contains(&self)
                .then(|| BlendState::new(Equation::Add, BlendFactor::One, behind)),
            primitive_type: if self == Self::Lines {
                PrimitiveType::Lines
            } else {
                PrimitiveType::Triangles
            },
            ..PipelineParams::default()
        }
    }
}
