uniform mat4 p3d_ModelViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec4 ink;

out vec4 v_ink;

void main() {
    v_ink = ink;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
