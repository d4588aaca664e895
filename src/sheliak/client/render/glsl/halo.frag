in vec2 v_corner;
flat in vec3 v_colour;

out vec4 pixel;

void main() {
    float glow = max(1.0 - length(v_corner), 0.0);
    pixel = vec4(v_colour * 1.5, 1.15) * (glow * glow);
}
