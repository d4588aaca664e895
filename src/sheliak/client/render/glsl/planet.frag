uniform vec4 planet;  // Direction, and radius at a distance of 1.
uniform vec3 planet_colour;

in vec3 v_ray;

out vec4 pixel;

void main() {
    vec3 right = normalize(cross(planet.xyz, vec3(0.0, 0.0, 1.0)));
    vec3 up = cross(right, planet.xyz);
    vec2 place = vec2(dot(v_ray, right), dot(v_ray, up)) / planet.w;
    vec2 tilted = mat2(0.94, -0.34, 0.34, 0.94) * place;
    float radius = length(place);
    float depth = sqrt(max(1.0 - radius * radius, 0.0));
    vec3 normal = right * place.x + up * place.y - planet.xyz * depth;
    float day = smoothstep(-0.1, 0.9, dot(normal, normalize(sun_direction + right * 0.7)));
    float latitude = tilted.y + depth * 0.22;
    float belts = 0.9 + 0.06 * sin(latitude * 13.0) + 0.04 * sin(latitude * 31.0 + 1.0);
    float globe = (1.0 - smoothstep(0.985, 1.0, radius));

    float orbit = length(tilted * vec2(1.0, 4.4));
    float rings = smoothstep(1.3, 1.4, orbit) * (1.0 - smoothstep(2.05, 2.1, orbit));
    rings *= (0.55 + 0.1 * sin(orbit * 24.0)) * smoothstep(0.015, 0.05, abs(orbit - 1.8));
    rings *= 1.0 - globe * step(0.0, tilted.y);

    // The air is in front of it, so its night side is the colour of the sky.
    float shown = mix(globe * (0.06 + 0.8 * day * belts * belts), 0.9, rings);
    pixel = vec4(planet_colour, 1.0) * shown * smoothstep(0.0, 0.3, normalize(v_ray).z);
}
