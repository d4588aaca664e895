// The sky in any direction: wisps above, and a sea of cloud below.

uniform sampler2D clouds;
uniform vec2 weather;  // Cover, and the height of the sea.

vec3 sky_along(vec3 ray) {
    bool below = ray.z < 0.0;
    float rise = abs(ray.z);
    float depth = max(eye.z - weather.y, 5.0);
    vec2 place = below ? (eye.xy + ray.xy * depth / (rise + 0.03)) / 1300.0
                       : ray.xy / (rise + 0.16) * vec2(0.075, 0.13);
    // The picture is lit from its right.
    vec2 sunward = normalize(sun_direction.xy + vec2(1e-4, 0.0));
    place = vec2(dot(place, sunward), dot(place, vec2(-sunward.y, sunward.x))) + eye.w * 0.0011;
    vec3 cloud = texture(clouds, place).rgb;
#ifdef HIGH
    cloud.rg += (texture(clouds, place * 3.7 + eye.w * 0.002).rg - 0.5) * 0.16;
#endif
    vec3 warmth = sqrt(sun_light / max(max(sun_light.r, sun_light.b), 1e-3));
    vec3 bright = min(horizon.rgb * mix(vec3(1.0), warmth, 0.55) * 1.2, 1.0);
    vec3 shaded = mix(horizon.rgb, zenith, below ? 0.36 : 0.14);
    vec3 colour = mix(shaded, bright, smoothstep(0.12, 0.85, cloud.g));
    float edge = 0.78 - weather.x * 0.48;
    float cover = below ? 1.0 : smoothstep(edge, edge + 0.2, cloud.r) * 0.92;
    vec3 sky = mix(clear_sky(ray), colour, cover * smoothstep(0.0, 0.14, rise));
    float toward = max(dot(ray, sun_direction), 0.0);
    return sky + warmth * (0.016 / (1.03 - toward) * toward);
}
