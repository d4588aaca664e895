uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec4 halo;  // The sphere's radius, and its colour.
in vec2 corner;

out vec2 v_corner;
flat out vec3 v_colour;

void main() {
    vec3 to_eye = normalize(eye.xyz - p3d_Vertex.xyz);
    vec3 side = normalize(cross(to_eye, vec3(1e-3, 0.0, 1.0)));
    vec3 offset = to_eye * 1.1 + (side * corner.x + cross(to_eye, side) * corner.y) * 3.2;
    v_corner = corner;
    v_colour = halo.yzw * halo.yzw;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(p3d_Vertex.xyz + offset * halo.x, 1.0);
}
