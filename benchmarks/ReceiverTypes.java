import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.tools.ToolProvider;

/**
 * Prints a line for each `receiver.method(...)`: the file, the name's offset in UTF-16 units, the receiver's erased
 * type (empty where javac did not resolve the call), and what the receiver is. See types_against_javac.py.
 *
 * <p>Arguments: a file that lists the sources, and one that lists javac's options.
 */
public class ReceiverTypes extends TreePathScanner<Void, Void> {
    private static final PrintStream OUT = new PrintStream(System.out, false, StandardCharsets.UTF_8);

    private final JavacTask task;
    private final Trees trees;
    private final CompilationUnitTree unit;
    private final String text;

    ReceiverTypes(JavacTask task, CompilationUnitTree unit) throws IOException {
        this.task = task;
        this.trees = Trees.instance(task);
        this.unit = unit;
        this.text = unit.getSourceFile().getCharContent(true).toString();
    }

    public static void main(String[] arguments) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(fault -> {}, null, StandardCharsets.UTF_8);
        var sources = files.getJavaFileObjectsFromStrings(Files.readAllLines(Path.of(arguments[0])));
        List<String> options = Files.readAllLines(Path.of(arguments[1]));
        var task = (JavacTask) compiler.getTask(null, files, fault -> {}, options, null, sources);
        var units = task.parse();
        task.analyze();
        for (var unit : units) {
            new ReceiverTypes(task, unit).scan(unit, null);
        }
        OUT.flush();
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
        if (call.getMethodSelect() instanceof MemberSelectTree select) {
            print(new TreePath(getCurrentPath(), select), select);
        }
        return super.visitMethodInvocation(call, unused);
    }

    private void print(TreePath path, MemberSelectTree select) {
        String name = select.getIdentifier().toString();
        int offset = (int) trees.getSourcePositions().getEndPosition(unit, select) - name.length();
        if (name.equals("super") || !text.startsWith(name, offset)) {
            return; // A constructor's call, or code that Lombok added.
        }
        var receiver = new TreePath(path, select.getExpression());
        TypeMirror type = trees.getTypeMirror(receiver);
        Element method = trees.getElement(path);
        boolean isResolved = type != null && method != null && method.getKind() == ElementKind.METHOD;
        Element named = trees.getElement(receiver);
        OUT.printf(
                "%s\t%d\t%s\t%s%n",
                unit.getSourceFile().getName(),
                offset,
                isResolved ? nameOf(task.getTypes().erasure(type)) : "",
                named == null ? select.getExpression().getKind() : named.getKind());
    }

    /** The binary name; for a local class its simple name, and for an anonymous one that of its supertype. */
    private String nameOf(TypeMirror type) {
        if (type instanceof ArrayType array) {
            String element = nameOf(array.getComponentType());
            return element.isEmpty() ? "" : element + "[]";
        }
        if (type.getKind() != TypeKind.DECLARED) {
            return type.getKind().isPrimitive() ? type.toString() : "";
        }
        var element = (TypeElement) ((DeclaredType) type).asElement();
        return switch (element.getNestingKind()) {
            case TOP_LEVEL -> element.getQualifiedName().toString();
            case MEMBER -> nameOf(element.getEnclosingElement().asType()) + "$" + element.getSimpleName();
            case LOCAL -> element.getSimpleName().toString();
            case ANONYMOUS -> {
                var above = element.getInterfaces().isEmpty() ? element.getSuperclass() : element.getInterfaces().get(0);
                yield nameOf(above).replaceFirst(".*[.$]", "");
            }
        };
    }
}
