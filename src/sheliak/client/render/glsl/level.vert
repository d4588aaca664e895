uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform mat4 to_shadows[2];
uniform vec2 shadow_texels;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec3 across;
in vec4 places;
in vec4 paint;
in vec3 finish;
in vec4 rims;

out vec3 v_position;
out vec2 v_pattern;
out vec3 v_still;
out vec3 v_moving;
CENTROID out vec2 v_texel;
CENTROID out vec4 v_rims;
flat out vec3 v_across;
#ifdef COATED
out vec3 v_normal;
out vec4 v_paint;
#else
flat out vec3 v_normal;
flat out vec4 v_paint;
#endif
flat out vec3 v_finish;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    v_position = (p3d_ModelMatrix * p3d_Vertex).xyz;
    v_normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    v_across = mat3(p3d_ModelMatrix) * across;
    // Looked up a little off the surface, which would otherwise shadow itself.
    v_still = (to_shadows[0] * vec4(v_position + v_normal * shadow_texels.x, 1.0)).xyz;
    v_moving = (to_shadows[1] * vec4(v_position + v_normal * shadow_texels.y, 1.0)).xyz;
    v_pattern = places.xy;
    v_texel = places.zw;
    v_rims = rims;
    v_paint = paint;
    v_finish = finish;
}
