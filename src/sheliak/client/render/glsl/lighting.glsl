// The sun's shadows, and the brief lights of effects.

uniform sampler2DShadow still_shadows;
uniform sampler2DShadow moving_shadows;
uniform vec4 flashes[2 * FLASHES];  // Position and 1 / reach², then colour.

float soft_shadow(sampler2DShadow shadows, vec3 place) {
#ifdef HIGH
    vec2 texel = 1.0 / vec2(textureSize(shadows, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += texture(shadows, place + vec3(vec2(x, y) * texel * 1.1, 0.0));
    return sum / 9.0;
#else
    return texture(shadows, place);
#endif
}

// 1 inside a shadow map, fading to 0 at its border.
float covered(vec3 place) {
    vec2 inside = 0.5 - abs(place.xy - 0.5);
    return clamp(min(inside.x, inside.y) * 30.0, 0.0, 1.0);
}

float moving_shade(vec3 place) {
    return mix(1.0, soft_shadow(moving_shadows, place), covered(place));
}

vec3 flash_light(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < FLASHES; i++) {
        vec3 toward = flashes[2 * i].xyz - position;
        float squared = dot(toward, toward) + 1e-3;
        float fade = max(1.0 - squared * flashes[2 * i].w, 0.0);
        float facing = max(dot(toward, normal) * inversesqrt(squared), 0.0);
        sum += flashes[2 * i + 1].rgb * (fade * fade * facing);
    }
    return sum;
}

float highlight(vec3 normal, vec3 to_eye, float gloss) {
    float aligned = max(dot(normal, normalize(to_eye + sun_direction)), 0.0);
    float tight = 12.0 + 150.0 * gloss * gloss;
    float falloff = 1.0 / (1.0 + tight * (1.0 - aligned));
    return falloff * falloff * gloss * (0.2 + 1.3 * gloss);
}
