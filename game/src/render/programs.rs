//! The shaders, and the pipeline that each is drawn with.

use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Comparison, CullFace, Equation, Pipeline,
    PipelineParams, PrimitiveType, ShaderMeta, ShaderSource, VertexAttribute, VertexFormat,
    VertexStep,
};

use super::RenderError;
use super::gpu::Context;
use super::uniforms::Uniforms;

/// One way of drawing. Batches are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Program {
    Shadow,
    Opaque,
    Cloud,
    Chequer,
    Ground,
    FarGround,
    Sky,
    Stars,
    Sun,
    Sea,
    FarSea,
    Glass,
    Smoke,
    Plume,
    Glow,
    Ghost,
    Lines,
    Show,
}

const COMMON: &str = include_str!("shaders/common.glsl");
const LIGHT: &str = include_str!("shaders/light.glsl");
const MODEL: &str = include_str!("shaders/model.glsl");
const GROUND: &str = include_str!("shaders/ground.glsl");
const SKY: &str = include_str!("shaders/sky.glsl");
const SHOW: &str = include_str!("shaders/show.glsl");
const FLARE: &str = include_str!("shaders/flare.glsl");

/// Each program's source, which sees its name defined in capitals.
const SOURCES: [(Program, &str); 18] = [
    (Program::Shadow, MODEL),
    (Program::Opaque, MODEL),
    (Program::Cloud, MODEL),
    (Program::Chequer, GROUND),
    (Program::Ground, GROUND),
    (Program::FarGround, GROUND),
    (Program::Sky, SKY),
    (Program::Stars, FLARE),
    (Program::Sun, FLARE),
    (Program::Sea, GROUND),
    (Program::FarSea, GROUND),
    (Program::Glass, MODEL),
    (Program::Smoke, FLARE),
    (Program::Plume, FLARE),
    (Program::Glow, FLARE),
    (Program::Ghost, MODEL),
    (Program::Lines, FLARE),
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

/// Compiles every program, in the order of [`Program`].
pub(super) fn compile(context: Context, shading: u8) -> Result<Vec<Pipeline>, RenderError> {
    let compile_one = |(program, body): (Program, &str)| {
        let name = format!("{program:?}").to_uppercase();
        let [vertex, fragment] = ["VERTEX", "FRAGMENT"].map(|stage| {
            let defines = format!("#define {stage}\n#define {name}\n#define QUALITY {shading}\n");
            format!("#version 150\n{defines}{COMMON}{LIGHT}{body}")
        });
        let source = ShaderSource::Glsl {
            vertex: &vertex,
            fragment: &fragment,
        };
        let meta = ShaderMeta {
            uniforms: Uniforms::layout(),
            images: vec!["uGrain".to_owned(), "uShadows".to_owned()],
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
        Ok(match program {
            Program::Chequer
            | Program::Ground
            | Program::FarGround
            | Program::Sea
            | Program::FarSea => {
                context.new_pipeline(&buffers[..1], &PATCH_INPUTS, shader, program.state())
            }
            _ => context.new_pipeline(&buffers, &MESH_INPUTS, shader, program.state()),
        })
    };
    SOURCES.into_iter().map(compile_one).collect()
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
            cull_face: if solid {
                CullFace::Back
            } else {
                CullFace::Nothing
            },
            depth_test: Comparison::LessOrEqual,
            depth_write: self != Self::Show,
            color_blend: (Self::Stars..Self::Show)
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
