uniform mat4 skin[JOINTS];

in vec4 joints;
in vec4 weights;

mat4 skin_matrix() {
    ivec4 j = ivec4(joints);
    mat4 sum = skin[j.x] * weights.x + skin[j.y] * weights.y;
#ifdef HIGH
    return sum + skin[j.z] * weights.z + skin[j.w] * weights.w;
#else
    return sum / (weights.x + weights.y);
#endif
}
