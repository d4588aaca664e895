#ifdef SKINNED
#include "skin.glsl"
#endif

uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;

void main() {
#ifdef SKINNED
    gl_Position = p3d_ModelViewProjectionMatrix * (skin_matrix() * p3d_Vertex);
#else
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
#endif
}
