//! The graphics context, buffers that free themselves, and the few raw GL calls that miniquad lacks.
#![expect(
    unsafe_code,
    reason = "the context and raw GL are reached by unsafe calls alone"
)]

use std::cell::RefCell;
use std::ffi::CStr;

use macroquad::miniquad::{
    BufferId, BufferSource, BufferType, BufferUsage, RawId, RenderingBackend, TextureId, gl,
};

pub(super) type Context<'a> = &'a mut dyn RenderingBackend;

thread_local! {
    /// A buffer may be dropped while the context is borrowed, so it waits here to be deleted.
    static DROPPED: RefCell<Vec<BufferId>> = const { RefCell::new(Vec::new()) };
}

/// Lends the context to `work`, which must make no macroquad call.
pub(super) fn with_context<T>(work: impl FnOnce(Context) -> T) -> T {
    // SAFETY: macroquad checks the thread, and the borrow ends before any other call into it.
    let mut internal = unsafe { macroquad::window::get_internal_gl() };
    internal.flush();
    for buffer in DROPPED.take() {
        internal.quad_context.delete_buffer(buffer);
    }
    work(internal.quad_context)
}

/// A buffer on the graphics card.
pub(super) struct Buffer {
    pub id: BufferId,
    pub bytes: usize,
}

impl Buffer {
    pub fn of_vertices<T>(context: Context, vertices: &[T]) -> Self {
        Self::fixed(context, BufferType::VertexBuffer, vertices)
    }

    pub fn of_indices(context: Context, indices: &[u32]) -> Self {
        Self::fixed(context, BufferType::IndexBuffer, indices)
    }

    fn fixed<T>(context: Context, kind: BufferType, data: &[T]) -> Self {
        Self {
            id: context.new_buffer(kind, BufferUsage::Immutable, BufferSource::slice(data)),
            bytes: size_of_val(data),
        }
    }

    /// Fills `slot` with this frame's `data`, in a larger buffer if the one there is too small.
    pub fn refill<T>(slot: &mut Option<Self>, context: Context, data: &[T]) -> BufferId {
        slot.take_if(|buffer| buffer.bytes < size_of_val(data));
        let buffer = slot.get_or_insert_with(|| {
            let room = data.len().next_power_of_two();
            let source = BufferSource::empty::<T>(room);
            Self {
                id: context.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, source),
                bytes: room * size_of::<T>(),
            }
        });
        context.buffer_update(buffer.id, BufferSource::slice(data));
        buffer.id
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // If the thread is ending, the context goes too and takes the buffer with it.
        let _ = DROPPED.try_with(|dropped| dropped.borrow_mut().push(self.id));
    }
}

/// Whether the driver draws on the processor, for want of a graphics card.
pub(super) fn is_software(_current: Context) -> bool {
    const RENDERER: u32 = 0x1f01;
    // SAFETY: a context is current, and GL gives null or a string that ends in NUL and outlives it.
    let name = unsafe {
        let name = gl::glGetString(RENDERER);
        (!name.is_null()).then(|| CStr::from_ptr(name.cast()).to_string_lossy())
    };
    let software = [
        "llvmpipe",
        "softpipe",
        "Software",
        "SwiftShader",
        "Basic Render",
    ];
    name.is_some_and(|name| software.iter().any(|word| name.contains(word)))
}

/// Stops or resumes the writing of depth. miniquad's own switch would stop the test as well.
pub(super) fn write_depth(_current: Context, write: bool) {
    // SAFETY: a context is current, as the borrow shows, and the call takes no pointer.
    unsafe { gl::glDepthMask(write.into()) }
}

/// Makes a depth texture answer "is this lit", filtered, rather than give its depth.
pub(super) fn compare_depth(context: Context, texture: TextureId) {
    const BINDING_2D: u32 = 0x8069;
    const COMPARE_MODE: u32 = 0x884c;
    const COMPARE_TO_TEXTURE: i32 = 0x884e;
    // SAFETY: a context is current, the one pointer is to a live integer, and the binding that
    // miniquad remembers is put back.
    unsafe {
        #[allow(irrefutable_let_patterns, reason = "Apple targets add a second kind")]
        if let RawId::OpenGl(raw) = context.texture_raw_id(texture) {
            let mut bound = 0;
            gl::glGetIntegerv(BINDING_2D, &raw mut bound);
            gl::glBindTexture(gl::GL_TEXTURE_2D, raw);
            gl::glTexParameteri(gl::GL_TEXTURE_2D, COMPARE_MODE, COMPARE_TO_TEXTURE);
            gl::glBindTexture(gl::GL_TEXTURE_2D, bound as u32);
        }
    }
}
