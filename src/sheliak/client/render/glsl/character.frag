#include "lighting.glsl"

uniform vec4 looks[2];

in vec3 v_position;
in vec3 v_rest;
in vec3 v_normal;
in vec3 v_albedo;
in vec2 v_finish;
in vec3 v_ambient;
in vec3 v_still;
in vec3 v_moving;

#ifdef TEXTURED
uniform sampler2D picture;
in vec2 v_uv;
in float v_team;
#endif

out vec4 pixel;

void main() {
    vec3 to_eye = eye.xyz - v_position;
    float metres = length(to_eye);
    to_eye /= metres;
    vec3 normal = normalize(v_normal);
    vec3 team = looks[0].rgb * looks[0].rgb;
    vec3 albedo = v_albedo;
    float team_rim = 0.0;
#ifdef TEXTURED
    // An imported body has no team panels, so the team's colour washes over it and lights its edge.
    normal = gl_FrontFacing ? normal : -normal;
    vec3 painted = texture(picture, v_uv).rgb;
    albedo *= painted * painted;
    albedo = mix(albedo, team * (0.1 + 1.2 * dot(albedo, vec3(0.3, 0.55, 0.15))), v_team);
    team_rim = min(v_team, 0.4);
#endif

    float sun = max(dot(normal, sun_direction), 0.0);
    sun *= mix(1.0, soft_shadow(still_shadows, v_still), covered(v_still));
#ifdef HIGH
    sun *= moving_shade(v_moving);
#endif
    float facing = clamp(dot(normal, to_eye), 0.0, 1.0);
    vec3 light = v_ambient * (0.7 + 0.5 * facing) + sun_light * sun * 0.85;
    light = albedo * (light + flash_light(v_position, normal) * 0.6 + v_finish.x * 2.6);
    light += sun_light * (sun * highlight(normal, to_eye, v_finish.y));
    float rim = (1.0 - facing) * (1.0 - facing);
    vec3 mirrored = clear_sky(reflect(-to_eye, normal));
    light += mirrored * v_ambient * (v_finish.y * (0.04 + 0.3 * rim));
    // The team's rim grows with distance, where a body is only a few pixels wide.
    float far = smoothstep(5.0, 28.0, metres);
    light += team * (mix(rim * rim * 0.7, rim * 1.1 + 0.12, far) + rim * team_rim);
    light += vec3(2.0, 1.6, 1.4) * (0.16 + rim) * clamp(1.0 - (eye.w - looks[1].x) / 0.14, 0.0, 1.0);

#ifdef DISSOLVING
    vec3 cell = floor(v_rest * 26.0 + 0.37);
    float order = fract(sin(dot(cell, vec3(12.7, 47.3, 31.9))) * 917.3);
    float left = mix(order, clamp(1.0 - v_rest.z / 1.85, 0.0, 1.0), 0.55) - (looks[1].y * 1.1 - 0.1);
    if (left < 0.0) discard;
    // No glare when it is only making way for the camera.
    light += (team * 3.0 + 0.3) * step(left, 0.1) * smoothstep(1.2, 2.0, metres);
#endif
    pixel = vec4(mix(to_screen(light), horizon.rgb, fog_at(metres) * 0.5), 1.0);
}
