#include "lighting.glsl"
#include "clouds.glsl"

uniform sampler2DArray patterns;
uniform sampler2D light_map;
#ifdef COATED
uniform sampler2D picture;
uniform sampler2D emission_picture;
uniform vec4 emission;  // Colour, and the opacity below which nothing is drawn.
#endif

in vec3 v_position;
in vec2 v_pattern;
in vec3 v_still;
in vec3 v_moving;
CENTROID in vec2 v_texel;
CENTROID in vec4 v_rims;
flat in vec3 v_across;
#ifdef COATED
in vec3 v_normal;
in vec4 v_paint;
#else
flat in vec3 v_normal;
flat in vec4 v_paint;
#endif
flat in vec3 v_finish;

out vec4 pixel;

void main() {
    vec3 to_eye = eye.xyz - v_position;
    float metres = length(to_eye);
    to_eye /= metres;
    vec4 baked = texture(light_map, v_texel);
#ifdef COATED
    vec4 painted = texture(picture, v_pattern);
    vec3 glowing = texture(emission_picture, v_pattern).rgb;
    float opacity = painted.a * v_paint.a;
#ifdef CUT_OUT
    if (opacity < emission.a) discard;
#endif
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 facing = normal;
    vec3 albedo = v_paint.rgb * painted.rgb * painted.rgb;
    vec3 glow = emission.rgb * glowing * glowing;
    float gloss = v_finish.y;
#else
    vec4 pattern = texture(patterns, vec3(v_pattern, v_finish.x));
    vec3 facing = v_normal;
    vec3 normal = v_normal;
#ifdef HIGH
    vec2 slope = (pattern.gb - 0.502) * 1.6;
    normal = normalize(normal + v_across * slope.x + cross(normal, v_across) * slope.y);
#endif

    // Edges catch the light, as if bevelled, until they are too far off to resolve.
    vec2 rims = min(v_rims.xy, v_rims.zw);
    float blur = 0.004 + metres * 0.0016;
    float edge = clamp((0.022 - min(rims.x, rims.y)) / blur + 0.5, 0.0, 1.0) * v_finish.z;
    vec3 albedo = v_paint.rgb * (pattern.r * 1.25);
    albedo += (albedo * 0.5 + 0.13) * edge * min(0.03 / blur, 1.0);
    vec3 glow = albedo * v_paint.a;
    float gloss = v_finish.y * pattern.a;
#endif

    float sun = max(dot(normal, sun_direction), 0.0);
    vec3 light = baked.rgb * baked.rgb * BRIGHTEST;
#ifndef DISTANT
    float unshaded = soft_shadow(still_shadows, v_still) * moving_shade(v_moving);
    sun *= unshaded * clamp(dot(facing, sun_direction) * 12.0, 0.0, 1.0);
    light += flash_light(v_position, normal);
#endif
    light = albedo * (light + sun_light * sun) + glow;
    light += sun_light * (sun * highlight(normal, to_eye, gloss));
#ifdef HIGH
    float glancing = 1.0 - max(dot(normal, to_eye), 0.0);
    vec3 mirrored = clear_sky(reflect(-to_eye, normal));
    float mirror = gloss * gloss * (0.08 + 0.7 * pow(glancing, 4.0)) * (0.15 + 0.85 * baked.a);
    light = mix(light, mirrored * mirrored * 1.3, mirror);
#endif

    vec3 colour = mix(to_screen(light), horizon.rgb, fog_at(metres));
#ifdef DISTANT
    // Whatever reaches down into the clouds is lost in them.
    colour = mix(sky_along(-to_eye), colour, smoothstep(0.0, 34.0, v_position.z - weather.y));
#endif
#ifdef BLENDED
    pixel = vec4(colour * opacity, opacity);
#else
    pixel = vec4(colour, 1.0);
#endif
}
