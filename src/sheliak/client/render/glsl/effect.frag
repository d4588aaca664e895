in vec2 v_corner;
flat in vec4 v_colour;
flat in vec3 v_look;  // Sprite, heat, seed.

out vec4 pixel;

const int GLOW = 0, STAR = 1, RING = 2, SMOKE = 3, CHIP = 4, SCORCH = 5, STREAK = 6;

void main() {
    int sprite = int(v_look.x);
    vec2 at = abs(v_corner);
    float radius = length(v_corner);
    vec2 way = v_corner / (radius + 1e-4);
    // Three and four lobes, mixed by the seed, make each outline different.
    float lobes = mix(way.x * (4.0 * way.x * way.x - 3.0), 1.0 - 8.0 * way.x * way.x * way.y * way.y, v_look.z);
    float shape = 1.0 - radius;
    if (sprite == STAR) shape = max(shape * 1.6 - 0.75 + 0.2 * lobes, shape * 1.6 - sqrt(at.x * at.y) * 4.5);
    if (sprite == RING) shape = min((1.0 - radius) * 16.0, (radius - 0.72) * 3.6);
    if (sprite == SMOKE) shape = (0.85 + 0.15 * lobes - radius) * 1.9;
    if (sprite == CHIP) shape = (1.0 - at.x - at.y) * 5.0;
    if (sprite == SCORCH) shape = (0.85 + 0.15 * lobes - radius) * 1.7;
    if (sprite == STREAK) shape = (1.0 - at.y) * min(1.0, (v_corner.x + 1.0) * 1.5 + 0.2) * 1.2;
    shape = clamp(shape, 0.0, 1.0);
    shape *= shape * (3.0 - 2.0 * shape);

    // A bright core burns to white.
    float core = v_look.y * shape * shape * shape;
    pixel = v_colour * shape + vec4(core, core, core, 0.0);
}
