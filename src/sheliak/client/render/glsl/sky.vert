uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;

out vec3 v_ray;

void main() {
    v_ray = p3d_Vertex.xyz;
    // Infinitely far: it turns with the view, never moves, and lies behind everything.
    vec4 place = p3d_ModelViewProjectionMatrix * vec4(v_ray, 0.0);
    gl_Position = vec4(place.xy, place.w * 0.999999, place.w);
}
