#include "skin.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform mat4 to_shadows[2];
uniform vec2 shadow_texels;
uniform sampler3D probes;
uniform vec3 probe_low;
uniform vec3 probe_size;
uniform vec4 looks[2];  // Team colour; then when it was hit, and how far it has dissolved.

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec3 paint;
in vec3 finish;  // Team mask, glow, gloss.

#ifdef TEXTURED
in vec2 uv;
out vec2 v_uv;
out float v_team;
#endif

out vec3 v_position;
out vec3 v_rest;
out vec3 v_normal;
out vec3 v_albedo;
out vec2 v_finish;
out vec3 v_ambient;
out vec3 v_still;
out vec3 v_moving;

void main() {
    mat4 posed = skin_matrix();
    vec4 local = posed * p3d_Vertex;
    gl_Position = p3d_ModelViewProjectionMatrix * local;
    v_position = (p3d_ModelMatrix * local).xyz;
    v_rest = p3d_Vertex.xyz;
    v_normal = mat3(p3d_ModelMatrix) * (mat3(posed) * p3d_Normal);
#ifdef TEXTURED
    vec3 colour = paint;
    v_uv = uv;
    v_team = finish.x;
#else
    vec3 colour = mix(paint, paint * looks[0].rgb, finish.x);
#endif
    v_albedo = colour * colour;
    v_finish = finish.yz;
    vec3 probe = textureLod(probes, (v_position + vec3(0, 0, 0.6) - probe_low) / probe_size, 0.0).rgb;
    // Never as dark as the room, since players must be seen.
    v_ambient = (probe * probe * BRIGHTEST * 0.8 + 0.2) * (0.9 + 0.35 * v_normal.z);
    v_still = (to_shadows[0] * vec4(v_position + v_normal * shadow_texels.x, 1.0)).xyz;
    v_moving = (to_shadows[1] * vec4(v_position + v_normal * shadow_texels.y, 1.0)).xyz;
}
