// Each quad is written once, when it is played, and is animated here from its age.

uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;  // Where it was played.
in vec4 played;  // The normal, or the way back to a beam's start; and when.
in vec4 tint;  // Colour, and a seed.
in vec4 corner;  // Two signs, the kind, and a seed.
in vec4 paint;  // Colour, and tint.
in vec4 look;  // Sprite, glow, opacity, length.
in vec4 life;  // Delay, seconds, first and last size.
in vec4 motion;  // Speed, gravity, drag, lift.
in vec4 birth;  // Cosines of the spread; radius and height of the scatter.

out vec2 v_corner;
flat out vec4 v_colour;
flat out vec3 v_look;  // Sprite, heat, seed.

const int BEAM = 0, FLASH = 1, BURST = 2, RING = 3, DECAL = 4;
const float TURN = 6.2831853;

vec3 square_to(vec3 axis) {
    return normalize(cross(axis, abs(axis.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
}

vec3 round_axis(vec3 axis, float angle) {
    vec3 side = square_to(axis);
    return side * cos(angle) + cross(axis, side) * sin(angle);
}

void main() {
    int kind = int(corner.z);
    float seed = tint.w * 61.7 + corner.w * 17.3;
    vec4 dice = fract(sin(seed + vec4(0.0, 1.7, 4.1, 7.9)) * 4375.85);
    float seconds = life.y * (kind == BURST ? 0.6 + 0.4 * dice.w : 1.0);
    float age = eye.w - played.w - life.x;
    float share = age / max(seconds, 1e-4);
    v_corner = corner.xy;
    v_look = vec3(look.xy, dice.x);
    v_colour = vec4(0.0);
    if (age < 0.0 || share >= 1.0 || life.y == 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }

    float half_size = 0.5 * mix(life.z, life.w, share * (2.0 - share));
    float fade = 1.0 - share * share;
    vec3 centre = p3d_Vertex.xyz + vec3(0.0, 0.0, motion.w);
    vec3 axis = normalize(played.xyz + vec3(0.0, 0.0, 1e-6));
    vec3 place;
    if (kind == BEAM) {
        float span = length(played.xyz) + 1e-4;
        float head = look.w > 0.0 ? min(span, look.w * 0.6 + span * share * 1.15) : span;
        float tail = look.w > 0.0 ? max(min(head - look.w, span * share), 0.0) : span * share * 0.3;
        place = centre + axis * (span - (corner.x > 0.0 ? head : tail));
        vec3 to_eye = eye.xyz - place;
        // At least a pixel or so wide, however far.
        float width = max(half_size, length(to_eye) * half_size * 0.045);
        place += normalize(cross(axis, to_eye) + 1e-6) * corner.y * width;
        fade = look.w > 0.0 ? 1.0 : 1.0 - share;
    } else if (kind == RING || kind == DECAL) {
        vec3 side = round_axis(axis, dice.x * TURN);
        place = centre + axis * (motion.x * age + 0.028)
              + (side * corner.x + cross(axis, side) * corner.y) * half_size;
        if (kind == DECAL) fade = min(4.0 * (1.0 - share), 1.0);
    } else {
        vec3 velocity = axis * motion.x;
        if (kind == BURST) {
            float along = mix(birth.x, birth.y, dice.y);
            vec3 way = axis * along + round_axis(axis, dice.x * TURN) * sqrt(max(1.0 - along * along, 0.0));
            velocity = way * motion.x * (0.45 + 0.55 * dice.z);
            vec2 more = fract(dice.xy * 37.0 + dice.zw * 11.0);
            centre += vec3(vec2(cos(more.x * TURN), sin(more.x * TURN)) * birth.z, more.y * birth.w);
        }
        float slowed = exp(-motion.z * age);
        centre += velocity * (motion.z > 1e-3 ? (1.0 - slowed) / motion.z : age);
        centre.z -= 0.5 * motion.y * age * age;
        velocity = velocity * slowed - vec3(0.0, 0.0, motion.y * age);
        vec3 to_eye = normalize(eye.xyz - centre);
        vec3 side = round_axis(to_eye, dice.z * TURN + (dice.y - 0.5) * age * 5.0);
        float half_length = half_size;
        if (look.w > 0.0) {
            vec3 seen = cross(to_eye, cross(normalize(velocity + 1e-5), to_eye));
            side = normalize(seen + 1e-6);
            half_length += 0.5 * look.w * length(seen) * (1.0 - 0.6 * share);
        }
        place = centre + side * corner.x * half_length + cross(to_eye, side) * corner.y * half_size;
        // Brought forward, so that the surface it sits on does not cut it.
        place += normalize(eye.xyz - place) * min(half_size, 0.4);
        fade *= smoothstep(0.3, 1.2, distance(eye.xyz, centre));
    }
    // What does not glow is paint, and gives only as much as it hides.
    float given = max(look.z, min(look.y, 1.0));
    v_colour = vec4(mix(paint.rgb, tint.rgb, paint.a) * given, look.z) * fade;
    v_look.y = max(look.y - 1.0, 0.0) * 0.25 * fade;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(place, 1.0);
}
