package io.hbaseconnect.source.feed.log.peer;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.hbaseconnect.source.feed.log.RefusedCallerException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.regex.Pattern;
import javax.security.auth.callback.Callback;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.apache.hadoop.hbase.security.SaslStatus;
import org.apache.hadoop.hbase.security.SaslUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** Lets only the region servers' principal in, and protects the calls as the cluster's own are. */
record KerberosHandshake(UserGroupInformation user, String serverPrincipal, String protection) {
  private static final int MAX_TOKEN_BYTES = 64 << 10;

  /** Returns once the caller has proved who it is. The result is to be disposed of. */
  SaslServer accept(DataInputStream in, DataOutputStream out) throws IOException {
    String[] own = SaslUtil.splitKerberosName(user.getUserName());
    try {
      return user.doAs(
          (PrivilegedExceptionAction<SaslServer>)
              () -> {
                SaslServer sasl =
                    Sasl.createSaslServer(
                        "GSSAPI",
                        own[0],
                        own[1],
                        SaslUtil.initSaslProperties(protection),
                        this::authorize);
                while (!sasl.isComplete()) {
                  byte[] reply = sasl.evaluateResponse(Frames.read(in, MAX_TOKEN_BYTES));
                  if (reply != null) {
                    out.writeInt(SaslStatus.SUCCESS.state);
                    Frames.write(out, reply);
                  }
                }
                return sasl;
              });
    } catch (SaslException e) {
      throw new RefusedCallerException(
          "does not log in as " + serverPrincipal + " with the protection " + protection);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** Whether a principal is the region servers', in which {@code _HOST} stands for any host. */
  static boolean matches(String serverPrincipal, String caller) {
    return caller.matches(
        Splitter.on("_HOST")
            .splitToStream(serverPrincipal)
            .map(Pattern::quote)
            .collect(joining("[^/@]+")));
  }

  private void authorize(Callback[] callbacks) {
    for (Callback callback : callbacks) {
      if (callback instanceof AuthorizeCallback request) {
        request.setAuthorized(matches(serverPrincipal, request.getAuthenticationID()));
      }
    }
  }
}
