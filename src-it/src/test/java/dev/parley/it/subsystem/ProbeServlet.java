package dev.parley.it.subsystem;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Tells what an application sees: a class, or the class of a JNDI name's object. */
@WebServlet("/*")
public class ProbeServlet extends HttpServlet {
    @Override
    @SuppressWarnings("BanJNDI") // The names are the test's.
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String type = request.getParameter("class");
        try {
            Class<?> found = type != null
                    ? Class.forName(type)
                    : InitialContext.doLookup(request.getParameter("name")).getClass();
            response.getWriter().print(found.getName());
        } catch (ClassNotFoundException | NamingException e) {
            response.getWriter().print("none");
        }
    }
}
